/**
 * A table's rows beside their keys, for programs that page through a table and repair its cells. It
 * uses {@code identity}, {@code repair} and the planner.
 */
@NullMarked
package io.civilizer.cleaning.keyed;

import org.jspecify.annotations.NullMarked;
