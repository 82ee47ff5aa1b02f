package io.civilizer.planner.language;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.function.DateFunction;
import io.civilizer.core.function.NumberFunction;
import io.civilizer.core.function.ShorthandFunction;
import io.civilizer.core.sql.Attempt;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.split.RandomDraws;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.jspecify.annotations.Nullable;

/**
 * Converts {@code try_cast}, a cast to {@code numeric}, {@code random} and a number's {@code
 * to_char}.
 */
final class NumberConvertlets {
  private NumberConvertlets() {}

  /** What converts the call, given what would otherwise. */
  static @Nullable SqlRexConvertlet around(SqlCall call, @Nullable SqlRexConvertlet usual) {
    if (ShorthandFunction.TRY_CAST.isCalledBy(call.getOperator())) {
      return NumberConvertlets::tryCast;
    } else if (ShorthandFunction.RANDOM.isCalledBy(call.getOperator())) {
      return (context, random) ->
          RandomDraws.call(context.getRexBuilder(), random.getParserPosition());
    } else if (usual != null && call.getOperator().equals(ImpliedCasts.TO_NUMERIC)) {
      return (context, cast) ->
          unlessTiny(context, cast.operand(0), usual.convertCall(context, cast));
    } else if (usual != null && DateFunction.TO_CHAR.isCalledBy(call.getOperator())) {
      return (context, toChar) ->
          SqlTypeUtil.isNumeric(context.convertExpression(toChar.operand(0)).getType())
              ? context
                  .getRexBuilder()
                  .makeCall(
                      NumberFunction.NUMBER_TO_CHAR.operator(),
                      toChar.getOperandList().stream().map(context::convertExpression).toList())
              : usual.convertCall(context, toChar);
    }
    return usual;
  }

  /** A constant has been given a scale that holds its digits. */
  private static RexNode unlessTiny(SqlRexContext context, SqlNode written, RexNode decimal) {
    if (written instanceof SqlLiteral
        || !(decimal instanceof RexCall cast && cast.isA(SqlKind.CAST))
        || SqlTypeUtil.isExactNumeric(cast.getOperands().get(0).getType())) {
      return decimal;
    }
    RexBuilder builder = context.getRexBuilder();
    RexNode value = cast.getOperands().get(0);
    if (value.getType().getSqlTypeName() == SqlTypeName.REAL) {
      // Its digits beyond the sixth are noise, which no cast keeps.
      value = builder.makeCast(CalciteTypes.toCalcite(ColumnType.TEXT), value);
    }
    return builder.makeCall(
        decimal.getType(),
        NumberFunction.UNLESS_TINY.operator(),
        List.of(
            decimal, builder.ensureType(CalciteTypes.toCalcite(ColumnType.DOUBLE), value, true)));
  }

  private static RexNode tried(RexBuilder builder, RexNode value) {
    return value instanceof RexCall cast && cast.isA(SqlKind.CAST)
        ? builder.makeCall(
            builder.getTypeFactory().createTypeWithNullability(cast.getType(), true),
            SqlLibraryOperators.TRY_CAST,
            cast.getOperands())
        : value;
  }

  private static RexNode tryCast(SqlRexContext context, SqlCall call) {
    RexBuilder builder = context.getRexBuilder();
    RelDataType type = context.getValidator().getValidatedNodeType(call);
    RexNode cast;
    try {
      cast = context.convertExpression(call.operand(0));
    } catch (CivilizerException failure) {
      // Some constants are read while they are converted.
      if (!failure.state().code().startsWith("22")) {
        throw failure;
      }
      return builder.makeNullLiteral(type);
    }
    if (!(cast instanceof RexCall conversion)
        || (call.operand(0) instanceof SqlCall written
            && written.getKind() == SqlKind.CAST
            && cast.equals(context.convertExpression(written.operand(0))))) {
      return BuiltInColumns.cast(cast, type, builder);
    }
    if (NumberFunction.UNLESS_TINY.isCalledBy(conversion.getOperator())) {
      return conversion.clone(
          type,
          List.of(
              tried(builder, conversion.getOperands().get(0)),
              tried(builder, conversion.getOperands().get(1)),
              builder.makeLiteral(true)));
    }
    return conversion.isA(SqlKind.CAST)
        ? builder.makeCall(type, SqlLibraryOperators.TRY_CAST, conversion.getOperands())
        : Attempt.of(builder, conversion, "try_cast");
  }
}
