/**
 * A table's suspect cells as users get them: made once for each state of the workspace, and served
 * as functions. Uses {@code detect} and {@code learn}.
 */
@NullMarked
package io.civilizer.cleaning.quality;

import org.jspecify.annotations.NullMarked;
