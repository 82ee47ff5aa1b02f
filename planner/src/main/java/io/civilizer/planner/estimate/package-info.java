/** Estimates of a plan's rows, as Calcite metadata. They come from the index, and read no rows. */
@NullMarked
package io.civilizer.planner.estimate;

import org.jspecify.annotations.NullMarked;
