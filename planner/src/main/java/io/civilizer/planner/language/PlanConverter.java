package io.civilizer.planner.language;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.time.SessionZone;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Interval;
import io.civilizer.core.type.Literals;
import io.civilizer.planner.operator.RuleConfig;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Turns a valid query into a plan. Under {@code WHERE 1 = 0} or {@code LIMIT 0}, by which tools ask
 * for a result's columns, it plans no table.
 */
final class PlanConverter extends SqlToRelConverter {
  /** Subqueries stay subqueries: the engine unnests them better than Calcite would. */
  private static final Config CONVERSION =
      SqlToRelConverter.config()
          .withExpand(false)
          .withRemoveSortInSubQuery(false)
          .withTrimUnusedFields(false)
          .withInSubQueryThreshold(Integer.MAX_VALUE)
          .withRelBuilderFactory(RuleConfig.BUILDERS)
          .withRelBuilderConfigTransform(builder -> builder);

  private final StatementSchema schema;
  private final boolean spotsProbes;
  private final Set<SqlNode> unread = Sets.newIdentityHashSet();

  PlanConverter(
      SqlValidator validator,
      CalciteCatalogReader catalog,
      RelOptCluster cluster,
      OperatorTable operators,
      StatementSchema schema,
      boolean spotsProbes) {
    super(
        (type, sql, path, view) -> {
          throw CivilizerException.unsupported("a view");
        },
        validator,
        catalog,
        cluster,
        operators,
        CONVERSION);
    this.schema = schema;
    this.spotsProbes = spotsProbes;
  }

  @Override
  protected void convertSelectImpl(
      Blackboard board, @Nullable Blackboard measures, SqlSelect select) {
    if (spotsProbes
        && select.getFrom() != null
        && (isFalse(select.getWhere()) || isZero(select.getFetch()))) {
      unread.add(select.getFrom());
    }
    try {
      super.convertSelectImpl(board, measures, select);
    } catch (AssertionError failure) {
      // Calcite's validator lets this pass.
      if (!String.valueOf(failure.getMessage()).endsWith("is not a group expr")) {
        throw failure;
      }
      throw new CivilizerException(
          SqlState.GROUPING,
          "A subquery reads a column of the outer query that is no key of its GROUP BY. Group by"
              + " that column, or aggregate it outside the subquery.",
          failure);
    }
  }

  @Override
  protected void convertFrom(
      Blackboard board, @Nullable SqlNode from, @Nullable List<String> names) {
    boolean outside = schema.leavesTablesEmpty;
    schema.leavesTablesEmpty |= unread.contains(from);
    super.convertFrom(board, from, names);
    schema.leavesTablesEmpty = outside;
  }

  /** A table's own casts, such as those of its repairs, are in UTC for every reader. */
  @Override
  public RelNode toRel(RelOptTable table, List<RelHint> hints) {
    return ((ExactRexBuilder) rexBuilder)
        .inZone(SessionZone.UTC.id(), () -> super.toRel(table, hints));
  }

  /** An engine would take a date or a timestamp beside an instant for one in UTC. */
  @Override
  protected RelNode convertSetOp(SqlCall call) {
    RelNode set = super.convertSetOp(call);
    List<RelDataType> types = RelOptUtil.getFieldTypeList(set.getRowType());
    TimeExpressions times = ((ExactRexBuilder) rexBuilder).times();
    if (times.isUtc()
        || !(set instanceof SetOp)
        || types.stream().noneMatch(CalciteTypes::isInstant)) {
      return set;
    }
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode input : set.getInputs()) {
      RelBuilder plan = RuleConfig.BUILDERS.create(cluster, null).push(input);
      List<RexNode> columns = new ArrayList<>();
      for (RexNode column : plan.fields()) {
        columns.add(
            CalciteTypes.isInstant(types.get(columns.size()))
                ? times.as(ColumnType.TIMESTAMPTZ, column)
                : column);
      }
      inputs.add(plan.project(columns, input.getRowType().getFieldNames()).build());
    }
    return set.copy(set.getTraitSet(), inputs);
  }

  /** An engine takes a day in a frame for 24 hours, which in some zones it is not. */
  @Override
  protected @Nullable RexNode convertExtendedExpression(SqlNode node, Blackboard board) {
    if (node.getKind() == SqlKind.OVER && !((ExactRexBuilder) rexBuilder).times().isUtc()) {
      SqlValidator types = requireNonNull(validator);
      SqlWindow window = types.resolveWindow(((SqlCall) node).operand(1), board.scope);
      for (SqlNode bound : Arrays.asList(window.getLowerBound(), window.getUpperBound())) {
        if (bound instanceof SqlCall offset
            && !window.isRows()
            && CalciteTypes.isInstant(types.deriveType(board.scope, window.getOrderList().get(0)))
            && !(Literals.constant(board.convertExpression(offset.operand(0)))
                    instanceof Interval length
                && length.isDuration())) {
          throw new CivilizerException(
              SqlState.UNSUPPORTED,
              "A RANGE of days or months over a timestamptz is supported only in UTC. Order by"
                  + " x::timestamp, or give the range in hours.");
        }
      }
    }
    return super.convertExtendedExpression(node, board);
  }

  static SqlValidatorScope scopeOf(SqlRexContext context) {
    return ((Blackboard) context).scope;
  }

  private static boolean isFalse(@Nullable SqlNode condition) {
    if (condition instanceof SqlLiteral literal) {
      return literal.getValue() instanceof Boolean truth && !truth;
    }
    if (!(condition instanceof SqlCall call) || call.operandCount() != 2) {
      return false;
    }
    BigDecimal left = number(call.operand(0));
    BigDecimal right = number(call.operand(1));
    if (left == null || right == null) {
      return call.getKind() == SqlKind.AND
          && (isFalse(call.operand(0)) || isFalse(call.operand(1)));
    }
    int order = left.compareTo(right);
    return switch (call.getKind()) {
      case EQUALS -> order != 0;
      case NOT_EQUALS -> order == 0;
      case LESS_THAN -> order >= 0;
      case GREATER_THAN -> order <= 0;
      default -> false;
    };
  }

  private static @Nullable BigDecimal number(@Nullable SqlNode node) {
    return node instanceof SqlNumericLiteral literal && literal.isExact()
        ? literal.bigDecimalValue()
        : null;
  }

  private static boolean isZero(@Nullable SqlNode node) {
    BigDecimal number = number(node);
    return number != null && number.signum() == 0;
  }
}
