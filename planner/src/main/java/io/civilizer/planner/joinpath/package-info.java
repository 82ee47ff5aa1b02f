/** Finds, ranks and plans the joins that connect some attributes. Uses extension and parse. */
@NullMarked
package io.civilizer.planner.joinpath;

import org.jspecify.annotations.NullMarked;
