/** Speaks Spark Connect, and knows nothing of plans. */
@NullMarked
package io.civilizer.spark.connect;

import org.jspecify.annotations.NullMarked;
