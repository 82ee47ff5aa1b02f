/** Runs statements against a workspace. The planner's entry point; uses all of it. */
@NullMarked
package io.civilizer.planner.session;

import org.jspecify.annotations.NullMarked;
