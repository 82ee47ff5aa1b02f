/** Files and folders as a source. Uses core alone. */
@NullMarked
package io.civilizer.adapters.files;

import org.jspecify.annotations.NullMarked;
