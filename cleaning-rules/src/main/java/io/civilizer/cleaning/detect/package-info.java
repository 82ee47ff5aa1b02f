/** Finds suspect cells: outliers, duplicates and integrity violations. Uses repair. */
@NullMarked
package io.civilizer.cleaning.detect;

import org.jspecify.annotations.NullMarked;
