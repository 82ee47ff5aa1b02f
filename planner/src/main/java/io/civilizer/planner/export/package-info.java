/**
 * Writes a table or a query's result to a file, with a list of the repairs in it. Uses core and the
 * statement's context.
 */
@NullMarked
package io.civilizer.planner.export;

import org.jspecify.annotations.NullMarked;
