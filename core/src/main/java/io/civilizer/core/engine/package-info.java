/**
 * Running plans: the engine's interface, and how the rest of core reaches the planner. Uses source.
 */
@NullMarked
package io.civilizer.core.engine;

import org.jspecify.annotations.NullMarked;
