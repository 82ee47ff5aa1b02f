/** Materialized views: their stored rows, whether those are fresh, and keeping them so. */
@NullMarked
package io.civilizer.planner.materialized;

import org.jspecify.annotations.NullMarked;
