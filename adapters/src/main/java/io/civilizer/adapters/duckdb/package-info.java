/** The embedded engine. Uses core alone. */
@NullMarked
package io.civilizer.adapters.duckdb;

import org.jspecify.annotations.NullMarked;
