package io.civilizer.planner.language;

import io.civilizer.core.name.NameLookup;
import io.civilizer.core.source.TableSchema;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.util.Litmus;
import org.apache.calcite.util.Util;

/**
 * A bound FROM clause, or a part of one, with the columns that it offers.
 *
 * @param columns as {@code *} lists them
 * @param afterComma where the columns of the item after the last comma begin
 */
record FromClause(SqlNode node, List<Input> inputs, List<Offered> columns, int afterComma) {
  /**
   * One table, query or function.
   *
   * @param item the AS that names it
   * @param table the source's table, if it is one
   * @param isScalar whether its alias also stands for its first column
   */
  record Input(
      SqlCall item, List<ResultNames.Field> fields, Optional<TableSchema> table, boolean isScalar) {
    String alias() {
      return item.<SqlIdentifier>operand(1).getSimple();
    }

    List<Offered> columns() {
      return fields.stream()
          .map(field -> new Offered(field, Nodes.name(alias(), field.name()), false))
          .toList();
    }
  }

  /** A column. One that USING has merged is unknown to Calcite, so its value replaces its name. */
  record Offered(ResultNames.Field field, SqlNode value, boolean isMerged) {
    String name() {
      return field.name();
    }
  }

  static final FromClause NONE = new FromClause(SqlNodeList.EMPTY, List.of(), List.of(), 0);

  static FromClause of(Input input) {
    return new FromClause(input.item(), List.of(input), input.columns(), 0);
  }

  List<Offered> matching(String name) {
    return NameLookup.matchingTyped(name, columns, Offered::name);
  }

  boolean offers(SqlIdentifier name) {
    return name.names.size() > 1
        ? input(name.names.get(name.names.size() - 2)).isPresent()
        : !name.isStar() && !matching(name.getSimple()).isEmpty();
  }

  Optional<Input> input(String alias) {
    return NameLookup.matching(alias, inputs, Input::alias).stream().findFirst();
  }

  /** The expression with this clause's columns spelled in one way, so that it can be compared. */
  SqlNode canonical(SqlNode expression) {
    return Nodes.replace(
        expression,
        part ->
            part instanceof SqlIdentifier name
                ? column(name).map(Offered::value)
                : Optional.empty());
  }

  /** The one column that the name stands for. */
  Optional<Offered> column(SqlIdentifier name) {
    if (name.isStar()) {
      return Optional.empty();
    }
    List<Offered> among =
        name.isSimple()
            ? columns
            : input(name.names.get(name.names.size() - 2)).map(Input::columns).orElse(List.of());
    List<Offered> found = NameLookup.matchingTyped(Util.last(name.names), among, Offered::name);
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }

  boolean areSame(SqlNode a, SqlNode b) {
    return canonical(a).equalsDeep(canonical(b), Litmus.IGNORE);
  }
}
