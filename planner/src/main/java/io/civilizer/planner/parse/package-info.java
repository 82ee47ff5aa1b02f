/**
 * Turns SQL text into a syntax tree, within the limits on size. Uses core and the generated
 * grammar.
 */
@NullMarked
package io.civilizer.planner.parse;

import org.jspecify.annotations.NullMarked;
