/** MongoDB as a source. Uses core alone. */
@NullMarked
package io.civilizer.adapters.mongodb;

import org.jspecify.annotations.NullMarked;
