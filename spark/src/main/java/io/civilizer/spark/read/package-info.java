/** Gives the cluster a plan's fragments: as reads of its own, or as rows. */
@NullMarked
package io.civilizer.spark.read;

import org.jspecify.annotations.NullMarked;
