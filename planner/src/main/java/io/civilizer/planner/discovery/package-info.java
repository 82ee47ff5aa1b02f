/** Serves the index in SQL: the linkage schema and the discovery functions. Uses extension. */
@NullMarked
package io.civilizer.planner.discovery;

import org.jspecify.annotations.NullMarked;
