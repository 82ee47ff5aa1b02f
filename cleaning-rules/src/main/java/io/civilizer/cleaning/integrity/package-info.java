/** Detectors of rows that break a dependency or a reference. Uses {@code detect}. */
@NullMarked
package io.civilizer.cleaning.integrity;

import org.jspecify.annotations.NullMarked;
