/** Chooses the cells that are worth a person's time. Uses {@code quality} and {@code lineage}. */
@NullMarked
package io.civilizer.cleaning.budget;

import org.jspecify.annotations.NullMarked;
