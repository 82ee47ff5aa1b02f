package io.civilizer.runtime.session;

import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Subtype;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What preparing a statement tells.
 *
 * @param columns those of the result; empty for a {@code CALL}
 * @param subtypes what the text of each column holds, where that is known
 * @param vectors the places of the columns that are vectors of {@code pg_catalog}, such as indkey
 * @param placeholders the type of each {@code ?}, where the statement implies one
 * @param oidPlaceholders the indexes of those that are cast to {@code oid} or {@code oid[]}
 */
public record StatementDescription(
    boolean isQuery,
    List<Column> columns,
    List<Subtype> subtypes,
    Set<Integer> vectors,
    List<Optional<ColumnType>> placeholders,
    Set<Integer> oidPlaceholders) {
  /** One in which no column is known to hold JSON. */
  public StatementDescription(
      boolean isQuery, List<Column> columns, List<Optional<ColumnType>> placeholders) {
    this(
        isQuery,
        columns,
        Collections.nCopies(columns.size(), Subtype.NONE),
        Set.of(),
        placeholders,
        Set.of());
  }
}
