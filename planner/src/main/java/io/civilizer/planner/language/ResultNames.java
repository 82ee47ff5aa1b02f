package io.civilizer.planner.language;

import io.civilizer.core.type.Column;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.util.Util;

/** Names a result's unnamed columns as PostgreSQL does: {@code sum}, not {@code EXPR$1}. */
final class ResultNames {
  private static final String GENERATED = "EXPR$";
  private static final String UNNAMED = "?column?";

  private ResultNames() {}

  /**
   * The names for the select list's unnamed items, in order. Validation rewrites the list, so this
   * comes first.
   */
  static List<String> of(SqlNode query) {
    if (query instanceof SqlSelect select) {
      return select.getSelectList().stream()
          .filter(item -> !(item instanceof SqlIdentifier) && item.getKind() != SqlKind.AS)
          .map(ResultNames::name)
          .toList();
    } else if (query instanceof SqlWith with) {
      return of(with.body);
    }
    return query instanceof SqlCall call
            && (call instanceof SqlOrderBy || call.isA(SqlKind.SET_QUERY))
        ? of(call.operand(0))
        : List.of();
  }

  static List<Column> apply(List<String> names, List<Column> columns) {
    boolean matches =
        columns.stream().filter(column -> column.name().startsWith(GENERATED)).count()
            == names.size();
    Iterator<String> next = names.iterator();
    List<Column> named = new ArrayList<>();
    for (Column column : columns) {
      named.add(
          column.name().startsWith(GENERATED)
              ? new Column(matches ? next.next() : UNNAMED, column.type())
              : column);
    }
    return named;
  }

  private static String name(SqlNode item) {
    if (item instanceof SqlIdentifier column) {
      return Util.last(column.names);
    } else if (item instanceof SqlCall call) {
      if (call.isA(Set.of(SqlKind.CAST, SqlKind.OVER, SqlKind.FILTER))
          || call.getKind() == SqlKind.WITHIN_GROUP
          || call.getOperator().getName().startsWith("$")) {
        return name(call.operand(0));
      } else if ((call.getOperator() instanceof SqlFunction || call.getKind() == SqlKind.CASE)
          && Character.isLetter(call.getOperator().getName().charAt(0))) {
        return call.getOperator().getName().toLowerCase(Locale.ROOT);
      }
    }
    return UNNAMED;
  }
}
