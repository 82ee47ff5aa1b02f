/** A plan's selections, projections and inner joins in one normal form. */
@NullMarked
package io.civilizer.planner.block;

import org.jspecify.annotations.NullMarked;
