/** Plugs detection and repair into the planner. */
@NullMarked
package io.civilizer.cleaning;

import org.jspecify.annotations.NullMarked;
