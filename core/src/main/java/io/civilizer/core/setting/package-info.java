/** The settings of a workspace, with their defaults. Uses nothing else of ours. */
@NullMarked
package io.civilizer.core.setting;

import org.jspecify.annotations.NullMarked;
