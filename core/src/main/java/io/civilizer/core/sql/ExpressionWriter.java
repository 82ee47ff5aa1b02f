package io.civilizer.core.sql;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.civilizer.core.cancel.Checkpoints;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.function.AggregateFunction;
import io.civilizer.core.source.ColumnComparison;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Interval;
import io.civilizer.core.type.Literals;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Util;

/**
 * Writes the expressions of a plan: columns, subqueries and windows itself, the rest by the
 * dialect.
 */
final class ExpressionWriter {
  /** Calcite gives these a frame, which does not count for them. */
  private static final Set<SqlKind> FRAMELESS =
      Set.of(SqlKind.NTILE, SqlKind.PERCENT_RANK, SqlKind.CUME_DIST, SqlKind.LAG, SqlKind.LEAD);

  private final Dialect dialect;
  private final Function<RelNode, String> subquery;
  private final Map<CorrelationId, OuterRow> outerRows = new HashMap<>();

  private final Set<RexNode> conditions = Sets.newIdentityHashSet();
  private final Set<RexNode> unjoinable = Sets.newIdentityHashSet();

  private CaseGuards guards = new CaseGuards();

  private record OuterRow(List<RelDataType> types, List<String> columns) {}

  ExpressionWriter(Dialect dialect, Function<RelNode, String> subquery) {
    this.dialect = dialect;
    this.subquery = subquery;
  }

  /** Writes an expression of {@code owner}, over the columns of its inputs. */
  String write(RelNode owner, RexNode expression, List<String> columns) {
    for (CorrelationId variable : owner.getVariablesSet()) {
      outerRows.put(
          variable,
          new OuterRow(
              owner.getInputs().stream()
                  .flatMap(input -> RelOptUtil.getFieldTypeList(input.getRowType()).stream())
                  .toList(),
              columns));
    }
    RexNode expanded = RexUtil.expandSearch(owner.getCluster().getRexBuilder(), null, expression);
    if (owner instanceof Filter) {
      RelOptUtil.conjunctions(expanded)
          .forEach(
              condition ->
                  conditions.add(
                      condition.isA(SqlKind.NOT)
                          ? ((RexCall) condition).getOperands().get(0)
                          : condition));
    }
    findUnjoinable(
        expanded, owner instanceof Join join && join.getJoinType() == JoinRelType.FULL, false);
    return write(expanded, columns);
  }

  /** Says which row a correlation variable stands for. */
  void bind(CorrelationId variable, RelDataType rowType, List<String> columns) {
    outerRows.put(variable, new OuterRow(RelOptUtil.getFieldTypeList(rowType), columns));
  }

  String aggregate(AggregateCall call, RelNode input, List<String> columns) {
    if (input instanceof Project project) {
      List<RexNode> arguments = Util.select(project.getProjects(), call.getArgList());
      if (arguments.stream().anyMatch(RexUtil::containsCorrelation)
          && RexUtil.SubQueryFinder.find(arguments) == null
          && RelOptUtil.InputFinder.bits(arguments, null).isEmpty()) {
        // SQL computes it in the outer query, and Calcite would in this one.
        throw CivilizerException.unsupported("an aggregate in a subquery of only outer columns");
      }
    }
    return dialect.aggregate(
        new Dialect.Aggregation(
            call.getAggregation(),
            call.getArgList().stream().map(index -> argument(call, index, input, columns)).toList(),
            Util.select(RelOptUtil.getFieldTypeList(input.getRowType()), call.getArgList()),
            call.isDistinct(),
            sortKeys(call.getCollation(), columns),
            false,
            call.getType()),
        call.hasFilter() ? " FILTER (WHERE " + columns.get(call.filterArg) + ")" : "");
  }

  /**
   * A separator or a percentile must be a constant, which Calcite has made a column. The value
   * stays a column, since DuckDB takes a constant in {@code mode} for a percentile.
   */
  private String argument(AggregateCall call, int index, RelNode input, List<String> columns) {
    SqlAggFunction function = call.getAggregation();
    boolean isSecond = call.getArgList().size() > 1 && index == call.getArgList().get(1);
    boolean isFraction =
        (AggregateFunction.PERCENTILE_CONT.isCalledBy(function)
                || AggregateFunction.PERCENTILE_DISC.isCalledBy(function))
            && isSecond;
    if (isFraction) {
      if (input instanceof Project project
          && RexUtil.isConstant(project.getProjects().get(index))) {
        return write(project.getProjects().get(index), columns);
      }
      throw CivilizerException.unsupported(
          "a percentile whose fraction is no constant",
          "Write the fraction as a number, or several as ARRAY[0.5, 0.9].");
    } else if (isSecond
        && function.getKind() != SqlKind.GROUPING
        && input instanceof Project project
        && project.getProjects().get(index) instanceof RexLiteral literal
        && SqlTypeUtil.isCharacter(literal.getType())) {
      return dialect.coerce(literal(literal), CalciteTypes.fromCalcite(literal.getType()));
    }
    return columns.get(index);
  }

  static List<Dialect.SortKey> sortKeys(RelCollation collation, List<String> columns) {
    return collation.getFieldCollations().stream()
        .map(
            key -> sortKey(columns.get(key.getFieldIndex()), key.getDirection(), key.nullDirection))
        .toList();
  }

  private static Dialect.SortKey sortKey(
      String key, RelFieldCollation.Direction direction, RelFieldCollation.NullDirection nulls) {
    boolean first =
        nulls == RelFieldCollation.NullDirection.UNSPECIFIED
            ? direction.isDescending()
            : nulls == RelFieldCollation.NullDirection.FIRST;
    return new Dialect.SortKey(key, direction.isDescending(), first);
  }

  private String write(RexNode node, List<String> columns) {
    Checkpoints.pass();
    if (node instanceof RexInputRef column) {
      return columns.get(column.getIndex());
    } else if (node instanceof RexLiteral literal) {
      return literal(literal);
    } else if (node instanceof RexSubQuery query) {
      return subquery(query, writeAll(query.getOperands(), columns), columns);
    } else if (node instanceof RexOver over) {
      return window(over, columns);
    } else if (SqlTypeUtil.isInterval(node.getType())
        && Literals.constant(node) instanceof Interval interval) {
      return dialect.constant(interval, ColumnType.INTERVAL);
    } else if (node instanceof RexCall call
        && dialect.runsSubqueriesForAllRows()
        && guards.appliesTo(call)) {
      return dialect.call(call, guards.operands(call, operand -> write(operand, columns)));
    } else if (node instanceof RexCall call) {
      return call.getOperator() instanceof InList list
          ? in(list, call, columns)
          : dialect.call(call, writeAll(call.getOperands(), columns));
    } else if (node instanceof RexFieldAccess access
        && access.getReferenceExpr() instanceof RexCorrelVariable variable) {
      return outerColumn(variable, access.getField());
    }
    throw CivilizerException.unsupported("the expression " + node);
  }

  private List<String> writeAll(List<RexNode> nodes, List<String> columns) {
    return nodes.stream().map(node -> write(node, columns)).toList();
  }

  private String in(InList list, RexCall call, List<String> columns) {
    // The dialect declines one equality if it would compare any of them otherwise than we do.
    write(list.alternatives(call.getOperands()).get(0), columns);
    return dialect.in(
        new Dialect.Listing(
            writeAll(call.getOperands(), columns),
            list.rows(),
            constant -> write(constant, columns),
            conditions.contains(call),
            !unjoinable.contains(call)));
  }

  /**
   * Notes the lists that must be tested row by row: those of a full join, in which a subquery rules
   * out hashing, those of an {@link Attempt}, which can hold no subquery, and those whose operand
   * is computed under a CASE that may keep it from failing.
   */
  private void findUnjoinable(RexNode node, boolean barsSubqueries, boolean isGuarded) {
    if (node instanceof RexCall call) {
      if (call.getOperator() instanceof InList
          && (barsSubqueries
              || (isGuarded
                  && !call.getOperands().stream().allMatch(ExpressionWriter::isColumn)))) {
        unjoinable.add(call);
      }
      boolean mayGuard = isGuarded || call.isA(Set.of(SqlKind.CASE, SqlKind.COALESCE));
      boolean bars = barsSubqueries || call.getOperator() instanceof Attempt;
      call.getOperands().forEach(operand -> findUnjoinable(operand, bars, mayGuard));
    }
  }

  private static boolean isColumn(RexNode node) {
    return (node instanceof RexCall cast && ColumnComparison.isWidening(cast)
            ? cast.getOperands().get(0)
            : node)
        instanceof RexInputRef;
  }

  private String literal(RexLiteral literal) {
    if (literal.getTypeName() == SqlTypeName.SYMBOL) {
      return String.valueOf(literal.getValue());
    }

    if (literal.getType().getSqlTypeName() == SqlTypeName.NULL) {
      return "NULL";
    }
    return dialect.constant(Literals.value(literal), CalciteTypes.fromCalcite(literal.getType()));
  }

  /**
   * Refuses a variable whose row is not the one that was bound, rather than read a wrong column.
   */
  private String outerColumn(RexCorrelVariable variable, RelDataTypeField field) {
    OuterRow row = outerRows.get(variable.id);
    int length = field.getIndex() + 1;
    if (row == null
        || !typeNames(row.types(), length)
            .equals(typeNames(RelOptUtil.getFieldTypeList(variable.getType()), length))) {
      throw CivilizerException.unsupported(
          "a subquery that refers to " + field.getName() + " from this position");
    }
    return row.columns().get(field.getIndex());
  }

  private static List<SqlTypeName> typeNames(List<RelDataType> types, int length) {
    return types.stream().limit(length).map(RelDataType::getSqlTypeName).toList();
  }

  /** The subquery's own expressions are under no CASE of this one. */
  private String guarded(RelNode query, List<String> columns) {
    CaseGuards outside = guards;
    Map<CorrelationId, OuterRow> own =
        Map.copyOf(Maps.filterValues(outerRows, row -> row.columns().equals(columns)));
    own.forEach(
        (variable, row) ->
            outerRows.put(variable, new OuterRow(row.types(), outside.masked(columns))));
    guards = new CaseGuards();
    try {
      return subquery.apply(query);
    } finally {
      guards = outside;
      outerRows.putAll(own);
    }
  }

  private String subquery(RexSubQuery query, List<String> operands, List<String> columns) {
    boolean correlated =
        !Collections.disjoint(RelOptUtil.getVariablesUsed(query.rel), outerRows.keySet());
    String sql = "(" + guarded(query.rel, columns) + ")";
    return switch (query.getKind()) {
      case SCALAR_QUERY -> correlated ? guards.whereReached(sql) : sql;
      case ARRAY_QUERY_CONSTRUCTOR -> dialect.array(sql);
      case EXISTS -> "(EXISTS " + sql + ")";
      case IN, SOME, ALL ->
          dialect.test(
              new Dialect.Test(
                  operands,
                  query.getOperator() instanceof SqlQuantifyOperator quantified
                      ? quantified.comparisonKind.sql
                      : "=",
                  query.isA(SqlKind.ALL),
                  sql,
                  correlated,
                  conditions.contains(query),
                  RexOver.containsOver(query)));
      default -> throw CivilizerException.unsupported("a subquery of kind " + query.getOperator());
    };
  }

  private String window(RexOver marked, List<String> columns) {
    WindowMarks marks = new WindowMarks();
    RexOver over = (RexOver) marked.accept(marks);
    RexWindow window = over.getWindow();
    StringBuilder clause = new StringBuilder();
    if (!window.partitionKeys.isEmpty()) {
      clause
          .append("PARTITION BY ")
          .append(String.join(", ", writeAll(window.partitionKeys, columns)));
    }
    boolean hasFrame = over.getAggOperator().allowsFraming() && !over.isA(FRAMELESS);
    boolean needsOrder =
        over.getAggOperator().requiresOrder()
            || !hasFrame
            || !window.getLowerBound().isUnbounded()
            || !window.getUpperBound().isUnbounded();
    List<Dialect.SortKey> order =
        window.orderKeys.stream()
            .map(
                key ->
                    sortKey(write(key.left, columns), key.getDirection(), key.getNullDirection()))
            .toList();
    clause.append(
        order.isEmpty() && needsOrder ? dialect.anyOrder() : Dialect.SortKey.orderBy(order));
    if (hasFrame) {
      clause
          .append(marks.countsGroups ? " GROUPS" : window.isRows() ? " ROWS" : " RANGE")
          .append(" BETWEEN ")
          .append(bound(window.getLowerBound(), columns))
          .append(" AND ")
          .append(bound(window.getUpperBound(), columns));
      if (window.getExclude() != RexWindowExclusion.EXCLUDE_NO_OTHER) {
        clause.append(' ').append(window.getExclude());
      }
    }
    return dialect.aggregate(
        new Dialect.Aggregation(
            over.getAggOperator(),
            writeAll(over.getOperands(), columns),
            RexUtil.types(over.getOperands()),
            over.isDistinct(),
            List.of(),
            over.ignoreNulls(),
            over.getType()),
        (marks.filter == null ? "" : " FILTER (WHERE " + write(marks.filter, columns) + ")")
            + " OVER ("
            + clause.toString().strip()
            + ")");
  }

  private String bound(RexWindowBound bound, List<String> columns) {
    if (bound.isCurrentRow()) {
      return "CURRENT ROW";
    }
    RexNode offset = bound.getOffset();
    return (offset == null ? "UNBOUNDED" : write(offset, columns))
        + (bound.isPreceding() ? " PRECEDING" : " FOLLOWING");
  }
}
