/** Any database that has a JDBC driver, as a source. Uses core alone. */
@NullMarked
package io.civilizer.adapters.jdbc;

import org.jspecify.annotations.NullMarked;
