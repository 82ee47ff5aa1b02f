/**
 * The terminal loop in which a person answers for suspect cells. It works through the JDBC driver.
 */
@NullMarked
package io.civilizer.cli.review;

import org.jspecify.annotations.NullMarked;
