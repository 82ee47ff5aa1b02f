/** The JDBC driver, on Avatica, and the wiring of the modules behind it. */
@NullMarked
package io.civilizer.jdbc;

import org.jspecify.annotations.NullMarked;
