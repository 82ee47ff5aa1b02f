/**
 * The Clean operator, which patches cells as rows pass, and the rules that place it. Uses the
 * planner's extension points.
 */
@NullMarked
package io.civilizer.cleaning.operator;

import org.jspecify.annotations.NullMarked;
