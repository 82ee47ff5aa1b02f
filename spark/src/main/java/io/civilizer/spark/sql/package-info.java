/** Spark's SQL, with PostgreSQL's results. */
@NullMarked
package io.civilizer.spark.sql;

import org.jspecify.annotations.NullMarked;
