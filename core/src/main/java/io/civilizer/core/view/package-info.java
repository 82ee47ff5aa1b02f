/** The named queries of a workspace, as they are stored. Uses {@code name}. */
@NullMarked
package io.civilizer.core.view;

import org.jspecify.annotations.NullMarked;
