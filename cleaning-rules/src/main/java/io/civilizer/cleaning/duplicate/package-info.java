/**
 * Finds the rows of one table that describe one thing, without labels or settings. It does not use
 * the detectors.
 */
@NullMarked
package io.civilizer.cleaning.duplicate;

import org.jspecify.annotations.NullMarked;
