/** How functions, procedures and operators plug into the planner. Uses core. */
@NullMarked
package io.civilizer.planner.extension;

import org.jspecify.annotations.NullMarked;
