/** The engine that runs on an Apache Spark cluster. */
@NullMarked
package io.civilizer.spark;

import org.jspecify.annotations.NullMarked;
