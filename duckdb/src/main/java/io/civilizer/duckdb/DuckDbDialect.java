package io.civilizer.duckdb;

import static java.util.stream.Collectors.joining;
import static org.apache.calcite.sql.type.SqlTypeFamily.INTEGER;

import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.KeyFilter;
import io.civilizer.core.sql.Dialect;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** DuckDB's spelling of leaves, types and constants. */
final class DuckDbDialect implements Dialect {
  private final ToLongFunction<FragmentScan> fragmentIds;
  private final PlanInputs inputs;
  private final boolean narrowDecimals;

  /** {@code fragmentIds} is told of each leaf, and gives the id that stands for it. */
  DuckDbDialect(
      ToLongFunction<FragmentScan> fragmentIds, PlanInputs inputs, boolean narrowDecimals) {
    this.inputs = inputs;
    this.narrowDecimals = narrowDecimals;
    this.fragmentIds = fragmentIds;
  }

  static String string(String text) {
    String literal = Identifiers.literal(text);
    return text.indexOf(0) < 0 ? literal : "(" + literal.replace("\0", "' || chr(0) || '") + ")";
  }

  static String cast(String expression, ColumnType type) {
    return "CAST(" + expression + " AS " + name(type) + ")";
  }

  @Override
  public boolean runsSubqueriesForAllRows() {
    return true;
  }

  @Override
  public Relation leaf(RelNode leaf, String alias) {
    if (!(leaf instanceof FragmentScan scan)) {
      throw CivilizerException.unsupported("the operator " + leaf.getRelTypeName());
    }
    long id = fragmentIds.applyAsLong(scan);
    List<Column> columns = CalciteTypes.columns(scan.getRowType());
    List<String> names = IntStream.range(0, columns.size()).mapToObj(index -> "c" + index).toList();
    String named = " AS " + alias + (names.isEmpty() ? "" : "(" + String.join(", ", names) + ")");
    String item;
    if (scan.fragment() instanceof Fragment.Parquet parquet) {
      item = "(" + DuckDbParquet.select(parquet, columns) + ")" + named;
    } else {
      List<String> read =
          IntStream.range(0, columns.size())
              .mapToObj(index -> ValueTransfer.restore(names.get(index), columns.get(index).type()))
              .toList();
      String from = "fragment(" + id + ")";
      String filter = inputs.isNarrow(scan) ? " WHERE c0 IS NULL OR c0 IS NOT NULL" : "";
      item =
          read.equals(names) && filter.isEmpty()
              ? from + " AS " + alias
              : "(SELECT " + String.join(", ", read) + " FROM " + from + filter + ")" + named;
    }
    return new Relation(item, names.stream().map(name -> alias + "." + name).toList());
  }

  @Override
  public String constant(@Nullable Object value, ColumnType type) {
    if (value == null) {
      return cast("NULL", type);
    }
    String text = ValueTransfer.text(value);
    return switch (type.kind()) {
      case VARCHAR -> string(text);
      case BOOLEAN -> text;
      case INTEGER -> text.startsWith("-") ? cast(text, type) : text;
      case VARBINARY, ARRAY -> ValueTransfer.restore(string(text), type);
      default -> cast(string(text), type);
    };
  }

  @Override
  public String call(RexCall call, List<String> operands) {
    Optional<List<Object>> keys = KeyFilter.keysOf(call);
    if (keys.isPresent()) {
      ColumnType type = CalciteTypes.fromCalcite(call.getOperands().get(0).getType());
      return keys.get().isEmpty()
          ? "FALSE"
          : keys.get().stream()
              .map(key -> constant(key, type))
              .collect(joining(", ", "(" + operands.get(0) + " IN (", "))"));
    }
    return narrowDecimals && NarrowDecimals.covers(call)
        ? "(" + String.join(" " + call.getOperator().getName() + " ", operands) + ")"
        : DuckDbFunctions.call(call, operands);
  }

  @Override
  public Optional<String> packedRows(
      List<? extends List<? extends RexNode>> rows, Function<RexNode, String> writer) {
    return Optional.of(DuckDbLists.select(rows, writer));
  }

  @Override
  public String in(Listing list) {
    return DuckDbLists.in(list);
  }

  @Override
  public String aggregate(Aggregation call, String suffix) {
    return DuckDbAggregates.call(call, suffix);
  }

  @Override
  public String coerce(String expression, ColumnType type) {
    return cast(expression, type);
  }

  /**
   * DuckDB makes a correlated test NULL, not false, if its subquery has a call that may raise an
   * error. One comparison that is true decides an ANY, and one that is false an ALL; else a NULL
   * does.
   */
  @Override
  public String test(Test test) {
    if (!test.isCorrelated() || test.testsWindow()) {
      return test.standard();
    }
    String comparison = test.comparisonWith("q");
    return "(SELECT CASE WHEN bool_or("
        + (test.all() ? "NOT " : "")
        + comparison
        + ") THEN "
        + !test.all()
        + " WHEN bool_or("
        + comparison
        + " IS NULL) THEN NULL ELSE "
        + test.all()
        + " END FROM "
        + test.rows()
        + " AS q)";
  }

  @Override
  public Relation unnest(String from, List<String> arrays, boolean numbered, String alias) {
    return new Relation(
        from,
        Stream.concat(
                arrays.stream().map(array -> "unnest(" + array + ")"),
                numbered
                    ? Stream.of(
                        arrays.stream()
                            .map(array -> "len(" + array + ")")
                            .collect(joining(", ", "unnest(generate_series(1, greatest(", ")))")))
                    : Stream.empty())
            .toList());
  }

  @Override
  public String array(String rows) {
    return "ARRAY" + rows;
  }

  @Override
  public String series(String rows, int kept, RexCall call) {
    return DuckDbQueryForms.series(rows, kept, call);
  }

  @Override
  public boolean recurses() {
    return true;
  }

  private static String name(ColumnType type) {
    return switch (type.kind()) {
      case ARRAY -> name(type.elementType()) + "[]";
      case VARBINARY -> "BLOB";
      case TIMESTAMPTZ -> "TIMESTAMP";
      case UUID -> "VARCHAR";
      default -> type.toString();
    };
  }
}
