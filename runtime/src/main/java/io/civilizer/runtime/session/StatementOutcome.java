package io.civilizer.runtime.session;

import io.civilizer.core.source.RowCursor;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Subtype;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** What a statement gave, and what the user should know of it. */
public sealed interface StatementOutcome {
  List<String> warnings();

  /** The result of a query. The cursor must be closed. */
  record Rows(
      List<Column> columns,
      List<Subtype> subtypes,
      Set<Integer> vectors,
      RowCursor cursor,
      List<String> warnings)
      implements StatementOutcome {
    /** One in which no column is known to hold JSON. */
    public Rows(List<Column> columns, RowCursor cursor, List<String> warnings) {
      this(columns, Collections.nCopies(columns.size(), Subtype.NONE), Set.of(), cursor, warnings);
    }
  }

  /**
   * How many things a statement changed; the {@code notices} tell how, and need no attention.
   *
   * @param action its id in the history, if it is known to have made just one
   */
  record Changed(long count, List<String> warnings, List<String> notices, OptionalLong action)
      implements StatementOutcome {}
}
