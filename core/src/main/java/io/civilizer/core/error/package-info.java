/** The one exception that users see. Uses nothing else. */
@NullMarked
package io.civilizer.core.error;

import org.jspecify.annotations.NullMarked;
