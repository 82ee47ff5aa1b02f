package io.civilizer.planner.language;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/**
 * Writes PIVOT as filtered aggregates, and UNPIVOT as an UNNEST. What it writes is not yet bound.
 */
record Pivots(Binder binder) {
  /** More are surely a mistake, such as a pivot on an id. PostgreSQL allows 1,600 columns. */
  private static final int MOST_COLUMNS = 1000;

  private static final String UNPIVOTED = "$unpivoted";

  /** The rows that go into one column, and its name. */
  private record Slice(List<String> names, List<SqlNode> conditions) {
    Slice and(Slice other) {
      return new Slice(
          Stream.concat(names.stream(), other.names.stream()).toList(),
          Stream.concat(conditions.stream(), other.conditions.stream()).toList());
    }
  }

  /** {@code source} is a copy of the pivot's table, bound. */
  SqlNode pivot(SqlCall pivot, FromClause source) {
    List<SqlNode> aggregates =
        pivot.<SqlNodeList>operand(1).isEmpty()
            ? List.of(
                Nodes.function(
                    "count",
                    pivot.getParserPosition(),
                    List.of(SqlIdentifier.star(SqlParserPos.ZERO))))
            : pivot.<SqlNodeList>operand(1);
    List<Slice> slices = List.of(new Slice(List.of(), List.of()));
    for (SqlNode axis : pivot.<SqlNodeList>operand(2)) {
      List<Slice> own = slices((SqlCall) axis, pivot.operand(0));
      if ((long) slices.size() * own.size() > MOST_COLUMNS) {
        throw Nodes.failure(
            SqlState.LIMIT_EXCEEDED,
            pivot,
            "PIVOT would make more than "
                + Text.count(MOST_COLUMNS, "column")
                + ". List the values that you need with IN (...).");
      }
      slices = slices.stream().flatMap(slice -> own.stream().map(slice::and)).toList();
    }
    List<SqlNode> items = new ArrayList<>(pivot.<SqlNodeList>operand(3));
    if (items.isEmpty()) {
      List<SqlNode> used =
          Nodes.find(
              SqlNodeList.of(Nodes.list(aggregates), pivot.operand(2)),
              SqlIdentifier.class::isInstance);
      items.addAll(others(source, used));
    }
    List<SqlNode> keys = IntStream.rangeClosed(1, items.size()).mapToObj(Nodes::number).toList();
    for (Slice slice : slices) {
      for (SqlNode aggregate : aggregates) {
        String suffix =
            aggregate.getKind() == SqlKind.AS
                ? "_" + SqlValidatorUtil.alias(aggregate)
                : aggregates.size() > 1 ? "_" + ImpliedNames.of(aggregate) : "";
        items.add(
            Nodes.as(
                filtered(SqlUtil.stripAs(aggregate), slice),
                String.join("_", slice.names) + suffix));
      }
    }
    if (items.isEmpty()) {
      throw Nodes.invalid(
          pivot,
          "PIVOT gives no column, since its table has no rows. List the values with IN (...).");
    }
    SqlSelect select = Nodes.select(items, pivot.operand(0));
    select.setGroupBy(keys.isEmpty() ? null : Nodes.list(keys));
    return select;
  }

  private List<Slice> slices(SqlCall axis, SqlNode table) {
    SqlNodeList columns = axis.operand(0);
    List<Slice> slices = new ArrayList<>();
    if (axis.<SqlNodeList>operand(1).isEmpty()) {
      SqlNode text = ImpliedCasts.cast(columns.get(0), SqlTypeName.VARCHAR);
      SqlSelect values = Nodes.select(List.of(text, columns.get(0)), table);
      values.setGroupBy(SqlNodeList.of(Nodes.number(1), Nodes.number(2)));
      SqlNode first =
          new SqlOrderBy(
              SqlParserPos.ZERO,
              values,
              SqlNodeList.of(Nodes.number(2)),
              null,
              Nodes.number(MOST_COLUMNS + 1));
      for (Object[] row : columnValues(Nodes.copy(first), axis)) {
        String value = (String) row[0];
        slices.add(
            new Slice(
                List.of(value == null ? "NULL" : value.isEmpty() ? "''" : value),
                List.of(
                    matches(
                        text,
                        value == null
                            ? SqlLiteral.createNull(SqlParserPos.ZERO)
                            : Nodes.text(value)))));
      }
    }
    for (SqlNode listed : axis.<SqlNodeList>operand(1)) {
      SqlNodeList values = (SqlNodeList) SqlUtil.stripAs(listed);
      if (values.size() != columns.size()) {
        throw Nodes.invalid(
            values,
            "PIVOT is on "
                + Text.count(columns.size(), "column")
                + ". Give as many values in each item after IN.");
      }
      slices.add(
          new Slice(
              listed.getKind() == SqlKind.AS
                  ? List.of(((SqlCall) listed).operand(1).toString())
                  : values.stream().map(Pivots::label).toList(),
              Streams.zip(columns.stream(), values.stream(), Pivots::matches).toList()));
    }
    return slices;
  }

  /** Runs the query for the values that become the columns. */
  private List<Object[]> columnValues(SqlNode query, SqlNode axis) {
    if (binder.isInView() || !Placeholders.in(query).isEmpty()) {
      throw Nodes.failure(
          SqlState.UNSUPPORTED,
          axis,
          "The columns of a view or a prepared statement cannot depend on the rows. List the values"
              + " of PIVOT with IN (...).");
    }
    return binder.run(query);
  }

  /** A bare word among the values stands for its text, as in DuckDB. */
  private static SqlNode matches(SqlNode column, SqlNode value) {
    return SqlUtil.isNull(value)
        ? Nodes.call(SqlStdOperatorTable.IS_NULL, column)
        : Nodes.call(
            SqlStdOperatorTable.EQUALS,
            column,
            value instanceof SqlIdentifier ? Nodes.text(label(value)) : value);
  }

  private static String label(SqlNode value) {
    return value instanceof SqlCharStringLiteral || value instanceof SqlUnknownLiteral
        ? requireNonNull(((SqlLiteral) value).toValue())
        : value.toString();
  }

  private static SqlNode filtered(SqlNode expression, Slice slice) {
    if (!Nodes.contains(expression, Nodes::isAggregate)) {
      throw Nodes.invalid(
          expression,
          "PIVOT needs an aggregate, since several rows may meet in one cell. Write sum(...),"
              + " max(...) or another.");
    }
    SqlNode condition = Nodes.chain(SqlStdOperatorTable.AND, slice.conditions);
    return Nodes.copy(
        Nodes.replace(
            expression,
            part ->
                part instanceof SqlCall own && part.getKind() == SqlKind.FILTER
                    ? Optional.of(
                        Nodes.call(
                            SqlStdOperatorTable.FILTER,
                            own.operand(0),
                            Nodes.call(SqlStdOperatorTable.AND, own.operand(1), condition)))
                    : Optional.of(part)
                        .filter(Nodes::isAggregate)
                        .map(
                            aggregate ->
                                Nodes.call(SqlStdOperatorTable.FILTER, aggregate, condition))));
  }

  /** {@code source} is as for {@link #pivot}. */
  static SqlNode unpivot(SqlCall unpivot, FromClause source) {
    SqlNodeList values = unpivot.operand(2);
    SqlNodeList labels = unpivot.operand(3);
    List<List<SqlNode>> rows = new ArrayList<>();
    List<SqlNode> used = new ArrayList<>();
    Set<Integer> texts = new HashSet<>();
    for (SqlNode listed : unpivot.<SqlNodeList>operand(4)) {
      List<List<FromClause.Offered>> groups =
          SqlUtil.stripAs(listed) instanceof SqlNodeList names
              ? List.of(
                  names.stream()
                      .map(
                          name ->
                              SelectList.named((SqlIdentifier) name, source.columns(), source)
                                  .get(0))
                      .toList())
              : SelectList.isStar(listed)
                  ? Lists.partition(SelectList.expand(listed, source), 1)
                  : List.of(List.of());
      for (List<FromClause.Offered> columns : groups) {
        List<SqlNode> row =
            new ArrayList<>(
                listed.getKind() == SqlKind.AS
                        && ((SqlCall) listed).operand(1) instanceof SqlNodeList given
                    ? given.stream()
                        .map(
                            label ->
                                label instanceof SqlIdentifier ? Nodes.text(label(label)) : label)
                        .toList()
                    : List.of(
                        Nodes.text(
                            columns.stream()
                                .map(column -> column.field().label())
                                .collect(joining("_")))));
        if (row.size() != labels.size() || columns.size() != values.size()) {
          throw Nodes.invalid(
              listed,
              "UNPIVOT makes "
                  + Text.count(values.size(), "value")
                  + " and "
                  + Text.count(labels.size(), "name")
                  + " of each item. List as many columns and labels in each.");
        }
        columns.forEach(column -> used.add(column.value()));
        for (FromClause.Offered column : columns) {
          if (ColumnType.TEXT.equals(column.field().type())) {
            texts.add(row.size());
          }
          row.add(own(column));
        }
        rows.add(row);
      }
    }
    List<SqlNode> items = new ArrayList<>(others(source, used));
    List<SqlNode> arrays = new ArrayList<>();
    List<String> names = new ArrayList<>();
    List<SqlNode> present = new ArrayList<>();
    for (SqlNode name : Iterables.concat(labels, values)) {
      int place = names.size();
      names.add("$" + place);
      arrays.add(
          SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR.createCall(
              unpivot.getParserPosition(),
              rows.stream()
                  .map(
                      row ->
                          texts.contains(place)
                              ? ImpliedCasts.cast(row.get(place), SqlTypeName.VARCHAR)
                              : row.get(place))
                  .toList()));
      items.add(Nodes.as(Nodes.name(UNPIVOTED, "$" + place), name.toString()));
      if (place >= labels.size()) {
        present.add(
            Nodes.call(SqlStdOperatorTable.IS_NOT_NULL, Nodes.name(UNPIVOTED, "$" + place)));
      }
    }
    SqlNode unnest =
        Nodes.call(
            SqlStdOperatorTable.COLLECTION_TABLE,
            Nodes.function("unnest", unpivot.getParserPosition(), arrays));
    SqlSelect select =
        Nodes.select(
            items, Nodes.crossJoin(unpivot.operand(0), Nodes.as(unnest, UNPIVOTED, names)));
    select.setWhere(
        unpivot.<SqlLiteral>operand(1).booleanValue()
            ? null
            : Nodes.chain(SqlStdOperatorTable.OR, present));
    return select;
  }

  private static List<SqlNode> others(FromClause source, List<SqlNode> used) {
    return source.columns().stream()
        .filter(column -> used.stream().noneMatch(name -> source.areSame(name, column.value())))
        .map(Pivots::own)
        .toList();
  }

  /** Without its table, since a subquery without an alias gets another when it is bound again. */
  private static SqlNode own(FromClause.Offered column) {
    return Nodes.name(column.name());
  }
}
