/** Detectors of values that are odd for their column. Uses {@code detect}. */
@NullMarked
package io.civilizer.cleaning.outlier;

import org.jspecify.annotations.NullMarked;
