/**
 * The source cells behind a query's result, and the cleanliness that they give it. It may use
 * repairs.
 */
@NullMarked
package io.civilizer.cleaning.lineage;

import org.jspecify.annotations.NullMarked;
