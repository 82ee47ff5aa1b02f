package io.civilizer.planner.extension;

import io.civilizer.core.view.View;
import java.util.Optional;

/** What one statement knows of the views beyond their definitions. */
public interface StoredViews {
  /** A materialized view's stored rows, unless its query must be run instead. */
  Optional<Arguments.Relation> rows(View view);

  /** Asks the sources whether a materialized view's rows are still right. */
  ViewStatus status(View view);

  /** Why a view's query cannot be run, if so. */
  Optional<String> fault(View view);

  /**
   * Whether the view's query names that table function or built-in table, maybe by way of other
   * views.
   */
  boolean reads(View view, String routine);
}
