package io.civilizer.cleaning.rule;

import static org.apache.calcite.sql.fun.SqlStdOperatorTable.CASE;

import io.civilizer.cleaning.operator.ConditionAnalysis;
import io.civilizer.cleaning.operator.Rewrite;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.source.ColumnComparison;
import io.civilizer.core.sql.Attempt;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Literals;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A transform as expressions that fail for no row. Where the user's expression fails, or gives a
 * number that the column could hold only by rounding, the cell stays as it is.
 */
public final class TransformFormula {
  /**
   * A quotient is rounded, and so is a float. One that is this near to a number, in proportion, is
   * that number.
   */
  private static final double FLOAT_ERROR = 1e-14;

  private final RelBuilder builder;
  private final Rewrite.Formula rewrite;
  private final RexNode outcome;
  private final RexNode trial;
  private final ColumnType roomyType;

  /** {@code subject} names the rule in messages. */
  TransformFormula(
      RexInputRef cell,
      RexNode expression,
      @Nullable RexNode condition,
      String subject,
      RelBuilder builder) {
    this.builder = builder;
    RexBuilder rex = builder.getRexBuilder();
    requireTypes(cell, expression, condition);
    ColumnType own = CalciteTypes.fromCalcite(cell.getType());
    roomyType = ResultDecimals.typeFor(expression, own);
    RexNode given =
        withExactQuotients(
            own.isNumber() && !own.isWholeNumber() ? withFractions(expression) : expression);
    boolean isOwnType =
        CalciteTypes.fromCalcite(given.getType()).equals(CalciteTypes.fromCalcite(cell.getType()));
    RexNode value =
        RexUtil.isNullLiteral(given, true)
            ? rex.makeNullLiteral(cell.getType())
            : isOwnType ? given : rex.makeAbstractCast(cell.getType(), given, false);
    RexNode state =
        choose(
            builder.call(SqlStdOperatorTable.IS_NOT_DISTINCT_FROM, value, cell),
            code(RuleStep.UNCHANGED),
            code(1));
    boolean mayRound =
        !isOwnType
            && SqlTypeUtil.isExactNumeric(cell.getType())
            && !RexUtil.isNullLiteral(given, true)
            && !(value instanceof RexCall cast && ColumnComparison.isWidening(cast));
    if (mayRound) {
      state = choose(differs(value, given), code(RuleStep.FAILED), state);
    }
    if (condition != null) {
      state = choose(condition, state, code(RuleStep.UNCHANGED));
    }
    if (!mayRound
        && ConditionAnalysis.failsForNoRow(value)
        && (condition == null || ConditionAnalysis.failsForNoRow(condition))) {
      outcome = state;
      trial = state;
      rewrite =
          new Rewrite.Formula(
              rex.makeCall(
                  cell.getType(),
                  CASE,
                  List.of(condition == null ? rex.makeLiteral(true) : condition, value, cell)),
              condition);
    } else {
      trial = Attempt.trial(rex, state, subject);
      RexNode tried = Attempt.of(rex, state, subject);
      outcome =
          rex.makeCall(
              tried.getType(), SqlStdOperatorTable.COALESCE, List.of(tried, code(RuleStep.FAILED)));
      rewrite =
          new Rewrite.Formula(
              rex.makeCall(
                  cell.getType(),
                  CASE,
                  List.of(builder.equals(tried, code(1)), Attempt.of(rex, value, subject), cell)),
              condition);
    }
  }

  /** The narrowest type of the column in which the expression never needs rounding. */
  public ColumnType roomyType() {
    return roomyType;
  }

  /** All that it computes of a row, as an {@link Attempt#trial}. */
  public RexNode trial() {
    return trial;
  }

  Rewrite.Formula rewrite() {
    return rewrite;
  }

  /** As {@link RuleStep#outcome}. */
  Rewrite.Formula outcome() {
    return new Rewrite.Formula(outcome, null);
  }

  private static void requireTypes(RexNode cell, RexNode expression, @Nullable RexNode condition) {
    if (condition != null && !SqlTypeUtil.isBoolean(condition.getType())) {
      throw new CivilizerException(
          SqlState.INVALID_ARGUMENT,
          "The condition is neither true nor false. Write a comparison.");
    }
    RelDataType from = expression.getType();
    RelDataType to = cell.getType();
    if (!SqlTypeUtil.isNull(from)
        && !SqlTypeUtil.isCharacter(from)
        && !SqlTypeUtil.isCharacter(to)
        && !SqlTypeUtil.canAssignFrom(to, from)
        && !(CalciteTypes.fromCalcite(from).isDateOrTimestamp()
            && CalciteTypes.fromCalcite(to).isDateOrTimestamp())) {
      throw new CivilizerException(
          SqlState.INVALID_ARGUMENT,
          "The expression gives "
              + CalciteTypes.fromCalcite(from)
              + ", and the column holds "
              + CalciteTypes.fromCalcite(to)
              + ". A rule keeps the column's type; a view can change it.");
    }
  }

  /**
   * Makes arithmetic that divides whole numbers keep the fraction, where the column can hold it.
   */
  private RexNode withFractions(RexNode value) {
    if (!(value instanceof RexCall call)
        || !call.isA(Set.of(SqlKind.PLUS, SqlKind.MINUS, SqlKind.TIMES, SqlKind.DIVIDE))
        || !SqlTypeUtil.isNumeric(call.getType())) {
      return value;
    }
    List<RexNode> operands = call.getOperands().stream().map(this::withFractions).toList();
    if (operands.equals(call.getOperands())
        && !(call.isA(SqlKind.DIVIDE) && SqlTypeUtil.isIntType(call.getType()))) {
      return value;
    }
    return call.clone(
        CalciteTypes.toCalcite(ColumnType.DOUBLE),
        operands.stream().map(operand -> builder.cast(operand, SqlTypeName.DOUBLE)).toList());
  }

  /**
   * Makes a division of whole numbers fail where it would drop a remainder. A file's column is of
   * whole numbers in any month that happens to have no others, and 1250 / 100 must not then be 12.
   */
  private RexNode withExactQuotients(RexNode expression) {
    return expression.accept(
        new RexShuttle() {
          @Override
          public RexNode visitCall(RexCall original) {
            RexCall call = (RexCall) super.visitCall(original);
            if (!call.isA(SqlKind.DIVIDE) || !SqlTypeUtil.isIntType(call.getType())) {
              return call;
            }
            RexNode dividend = call.getOperands().get(0);
            RexNode divisor = call.getOperands().get(1);
            RexNode zero = builder.getRexBuilder().makeZeroLiteral(divisor.getType());
            RexNode hasRemainder =
                builder.notEquals(builder.call(SqlStdOperatorTable.MOD, dividend, divisor), zero);
            return call.clone(
                call.getType(), List.of(dividend, choose(hasRemainder, zero, divisor)));
          }
        });
  }

  private RexNode differs(RexNode value, RexNode given) {
    RexNode kept = builder.cast(value, SqlTypeName.DOUBLE);
    RexNode exact = builder.cast(given, SqlTypeName.DOUBLE);
    return builder.greaterThan(
        builder.call(SqlStdOperatorTable.ABS, builder.call(SqlStdOperatorTable.MINUS, kept, exact)),
        builder.call(
            SqlStdOperatorTable.MULTIPLY,
            builder.call(SqlStdOperatorTable.ABS, exact),
            Literals.of(builder.getRexBuilder(), FLOAT_ERROR, ColumnType.DOUBLE)));
  }

  private RexNode choose(RexNode condition, RexNode then, RexNode otherwise) {
    return builder
        .getRexBuilder()
        .makeCall(otherwise.getType(), CASE, List.of(condition, then, otherwise));
  }

  private RexNode code(int outcome) {
    return builder
        .getRexBuilder()
        .makeExactLiteral(BigDecimal.valueOf(outcome), CalciteTypes.toCalcite(ColumnType.INTEGER));
  }
}
