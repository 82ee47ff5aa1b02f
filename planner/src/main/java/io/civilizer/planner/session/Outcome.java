package io.civilizer.planner.session;

import io.civilizer.core.source.RowCursor;
import io.civilizer.core.type.Column;
import java.util.List;

/** What a statement gave, and what the user should know of it. */
public sealed interface Outcome {
  List<String> warnings();

  /** The result of a query. The cursor must be closed. */
  record Rows(List<Column> columns, RowCursor cursor, List<String> warnings) implements Outcome {}

  /** How many things a statement changed; the {@code notices} tell how, and need no attention. */
  record Changed(long count, List<String> warnings, List<String> notices) implements Outcome {}
}
