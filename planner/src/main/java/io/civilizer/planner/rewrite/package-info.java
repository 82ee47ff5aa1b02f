/** Answers parts of a query from the rows of views that hold them. */
@NullMarked
package io.civilizer.planner.rewrite;

import org.jspecify.annotations.NullMarked;
