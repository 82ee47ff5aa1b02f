package io.civilizer.duckdb;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.function.ArrayFunction;
import io.civilizer.core.function.ChoiceFunction;
import io.civilizer.core.function.DateFunction;
import io.civilizer.core.function.DeclaredFunction;
import io.civilizer.core.function.EncodingFunction;
import io.civilizer.core.function.JsonFunction;
import io.civilizer.core.function.NumberFunction;
import io.civilizer.core.function.PatternFunction;
import io.civilizer.core.function.QueryFunction;
import io.civilizer.core.function.SimilarityFunction;
import io.civilizer.core.function.TextFunction;
import io.civilizer.core.sql.Attempt;
import io.civilizer.core.sql.FunctionCall;
import io.civilizer.core.sql.StandardOperators;
import io.civilizer.core.sql.TimeRoutineCall;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Quotients;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * The operators and scalar functions, as the engine is tested to compute them like PostgreSQL. Each
 * family's switch has no default, so a declared function that lacks a spelling does not compile.
 */
final class DuckDbFunctions {
  private static final DuckDbAttempts ATTEMPTS =
      new DuckDbAttempts(
          Stream.of(
                  DuckDbNumbers.MACROS,
                  DuckDbCasts.MACROS,
                  DuckDbText.MACROS,
                  DuckDbParquet.MACROS,
                  DuckDbIntervals.MACROS)
              .flatMap(List::stream)
              .toList());

  /** The statements that define what the spellings use. */
  static final List<String> MACROS =
      ATTEMPTS.macros().stream().map(macro -> "CREATE MACRO " + macro).toList();

  private DuckDbFunctions() {}

  static String call(RexCall call, List<String> operands) {
    String standard = StandardOperators.spell(call, operands);
    if (standard != null) {
      return standard;
    } else if (call.getOperator() instanceof Attempt attempt) {
      return ATTEMPTS.attempt(attempt, operands.get(0));
    } else if (call.getOperator() instanceof TimeRoutineCall ours) {
      return DuckDbTimeRoutines.call(ours.routine, operands.toArray(String[]::new));
    }
    return switch (call.getKind()) {
      case CAST ->
          DuckDbNumberText.ofCall(call, operands.get(0))
              .orElseGet(
                  () ->
                      DuckDbCasts.cast(
                          operands.get(0), call.getOperands().get(0).getType(), call.getType()));
      case SAFE_CAST ->
          ATTEMPTS.cast(operands.get(0), call.getOperands().get(0).getType(), call.getType());
      case PLUS, MINUS, TIMES, DIVIDE -> arithmetic(call, call.getOperator().getName(), operands);
      case ARRAY_VALUE_CONSTRUCTOR -> typed(call, "[" + String.join(", ", operands) + "]");
      default -> typed(call, function(new FunctionCall(call, operands)));
    };
  }

  static CivilizerException refuse(FunctionCall call) {
    return CivilizerException.unsupported("the function " + call.name());
  }

  private static String function(FunctionCall call) {
    DeclaredFunction function = call.function();
    if (function instanceof ChoiceFunction choice) {
      return choice(choice, call);
    } else if (function instanceof EncodingFunction encoding) {
      return DuckDbEncodings.call(encoding, call);
    } else if (function instanceof JsonFunction json) {
      return DuckDbJson.call(json, call);
    } else if (function instanceof QueryFunction form) {
      return DuckDbQueryForms.call(form, call);
    } else if (call.node().getOperands().stream()
        .map(RexNode::getType)
        .anyMatch(SqlTypeUtil::isBinary)) {
      throw CivilizerException.unsupported("the function " + call.name() + " on binary values");
    } else if (function instanceof NumberFunction number) {
      return DuckDbNumbers.call(number, call);
    } else if (function instanceof TextFunction text) {
      return DuckDbText.call(text, call);
    } else if (function instanceof PatternFunction pattern) {
      return DuckDbPatterns.call(pattern, call);
    } else if (function instanceof SimilarityFunction) {
      return JavaFunctions.call(call);
    } else if (function instanceof ArrayFunction array) {
      return DuckDbArrays.call(array, call);
    } else if (function instanceof DateFunction date) {
      return DuckDbDates.call(date, call);
    }
    throw refuse(call);
  }

  private static String choice(ChoiceFunction function, FunctionCall call) {
    String operands =
        IntStream.range(0, call.operands().size())
            .mapToObj(index -> asResult(call, index))
            .collect(joining(", ", "(", ")"));
    if (function != ChoiceFunction.COALESCE && SqlTypeUtil.isInterval(call.node().getType())) {
      // The engine's own would compare the parts one by one, and take -1 day +36 hours for
      // negative.
      return (function == ChoiceFunction.GREATEST ? "list_max(list_value" : "list_min(list_value")
          + operands
          + ")";
    }
    return switch (function) {
      case COALESCE -> "coalesce" + operands;
      case GREATEST -> "greatest" + operands;
      case LEAST -> "least" + operands;
    };
  }

  /** Short of digits for a common type, the engine would round decimals away. */
  private static String asResult(FunctionCall call, int index) {
    return SqlTypeUtil.isDecimal(call.node().getType())
        ? DuckDbCasts.cast(call.operand(index), call.typeOf(index), call.node().getType())
        : call.operand(index);
  }

  private static String arithmetic(RexCall call, String operator, List<String> operands) {
    if (!SqlTypeUtil.isNumeric(call.getType())) {
      if (SqlTypeUtil.isDate(call.getType())) {
        throw CivilizerException.unsupported(
            "this arithmetic on a DATE that is not cast to TIMESTAMP");
      }
      if (call.isA(SqlKind.DIVIDE) || call.isA(SqlKind.TIMES)) {
        return DuckDbIntervals.scaled(new FunctionCall(call, operands));
      }
      String sql = "(" + operands.get(0) + " " + operator + " " + operands.get(1) + ")";
      return SqlTypeUtil.isInterval(call.getType()) ? sql : typed(call, sql);
    }
    ColumnType type = CalciteTypes.fromCalcite(call.getType());
    if (Quotients.isRounded(call)) {
      List<RelDataType> types = RexUtil.types(call.getOperands());
      return DuckDbQuotients.call(
          call.getKind(),
          operands.get(0),
          types.get(0).getScale(),
          operands.get(1),
          types.get(1).getScale(),
          type.scale());
    }
    String left = widened(call, operands, 0, type);
    String right = widened(call, operands, 1, type);
    if (call.isA(SqlKind.DIVIDE)) {
      return type.isApproximate()
          ? "(" + left + " / nonzero(" + right + "))"
          : "(" + left + " // " + right + ")";
    }
    return "(" + left + " " + operator + " " + right + ")";
  }

  /**
   * The engine computes in its operands' width, and overflows where the result's type would not.
   */
  private static String widened(RexCall call, List<String> operands, int index, ColumnType result) {
    ColumnType operand = CalciteTypes.fromCalcite(call.getOperands().get(index).getType());
    ColumnType wide = result;
    if (result.kind() == ColumnType.Kind.DECIMAL) {
      // Within 64 bits it derives the result's digits itself, and a cast would only cost time.
      int digits = result.precision() <= NarrowDecimals.NARROW_DIGITS ? 0 : result.precision();
      wide =
          ColumnType.decimal(
              Math.max(digits, call.getOperands().get(index).getType().getPrecision()),
              operand.scale());
    }
    if (result.isApproximate() && operand.kind() == ColumnType.Kind.DECIMAL) {
      return DuckDbCasts.cast(
          operands.get(index), call.getOperands().get(index).getType(), call.getType());
    }
    return wide.equals(operand)
        ? operands.get(index)
        : DuckDbDialect.cast(operands.get(index), wide);
  }

  private static String typed(RexCall call, String sql) {
    ColumnType type = CalciteTypes.fromCalcite(call.getType());
    return type.isText() || type.equals(ColumnType.BOOLEAN) ? sql : DuckDbDialect.cast(sql, type);
  }
}
