package io.civilizer.planner.language;

import com.google.common.collect.Streams;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWith;
import org.jspecify.annotations.Nullable;

/** The names of the columns of one statement's tables and queries, known before validation. */
final class ResultNames {
  /** Sets off the number that makes a repeated name unique. By its bare name it is ambiguous. */
  private static final String REPEATED = "$#";

  private final IdentityHashMap<SqlNode, List<Field>> known = new IdentityHashMap<>();

  /**
   * A column.
   *
   * @param name unique among its table's
   * @param label its name in PostgreSQL, which may repeat
   * @param type known only for the column of a table
   */
  record Field(String name, String label, @Nullable ColumnType type) {
    static Field named(String name) {
      return new Field(name, bare(name), null);
    }
  }

  static String repeated(String name, int number) {
    return name + REPEATED + number;
  }

  static String bare(String name) {
    int mark = name.lastIndexOf(REPEATED);
    return mark < 0 ? name : name.substring(0, mark);
  }

  static List<String> names(List<Field> fields) {
    return fields.stream().map(Field::name).toList();
  }

  void note(SqlNode bound, List<Field> fields) {
    known.put(bound, fields);
  }

  /** Empty if they are not known. */
  List<Field> of(SqlNode bound) {
    SqlNode first = first(bound);
    return first.getKind() == SqlKind.VALUES
        ? IntStream.rangeClosed(1, ((SqlCall) first).<SqlCall>operand(0).operandCount())
            .mapToObj(number -> Field.named("column" + number))
            .toList()
        : known.getOrDefault(first, List.of());
  }

  /** Whether Calcite has other names for the columns, and so must be given a list of ours. */
  static boolean needsList(SqlNode query) {
    return first(query).getKind() == SqlKind.VALUES;
  }

  /** The columns under a list of new names, which may stop short. */
  static List<Field> renamed(List<Field> fields, List<SqlNode> names) {
    List<Field> renamed = new ArrayList<>();
    for (int index = 0; index < Math.max(fields.size(), names.size()); index++) {
      renamed.add(
          index < names.size() ? Field.named(names.get(index).toString()) : fields.get(index));
    }
    return renamed;
  }

  /** A view or a file needs distinct names, so only a client's result has the labels. */
  List<Column> apply(SqlNode query, List<Column> columns, boolean isForClient) {
    List<Field> fields = of(query);
    if (fields.size() != columns.size()) {
      return columns;
    }
    return Streams.zip(
            fields.stream(),
            columns.stream(),
            (field, column) ->
                new Column(isForClient ? field.label() : bare(field.name()), column.type()))
        .toList();
  }

  /** The part of a query that names its columns. */
  static SqlNode first(SqlNode query) {
    SqlNode first = query;
    while (first instanceof SqlCall call
        && (call instanceof SqlWith
            || call.isA(SqlKind.SET_QUERY)
            || call.isA(Set.of(SqlKind.EXPLICIT_TABLE, SqlKind.LATERAL)))) {
      first = call instanceof SqlWith with ? with.body : call.operand(0);
    }
    return first;
  }
}
