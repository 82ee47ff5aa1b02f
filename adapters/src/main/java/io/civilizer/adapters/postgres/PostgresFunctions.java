package io.civilizer.adapters.postgres;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.function.AggregateFunction;
import io.civilizer.core.function.TextFunction;
import io.civilizer.core.source.ColumnComparison;
import io.civilizer.core.sql.Dialect;
import io.civilizer.core.sql.FunctionCall;
import io.civilizer.core.sql.StandardOperators;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Quotients;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * The functions that PostgreSQL is tested to evaluate exactly as the engine does. Case mapping is
 * not among them, since it depends on the server's locale; nor is float arithmetic, which fails
 * here where the engine gives infinity.
 */
final class PostgresFunctions {
  private static final Set<String> DATE_FIELDS =
      Set.of("YEAR", "QUARTER", "MONTH", "DAY", "DOW", "ISODOW", "DOY", "WEEK", "HOUR", "MINUTE");

  private PostgresFunctions() {}

  static String call(RexCall call, List<String> operands) {
    List<RelDataType> types = RexUtil.types(call.getOperands());
    if (RexUtil.isNullLiteral(call, true)) {
      return "NULL::" + type(call);
    }
    if (types.stream().anyMatch(type -> SqlTypeUtil.isArray(type) || SqlTypeUtil.isNull(type))) {
      throw PostgresDialect.decline("an array");
    }
    return switch (call.getKind()) {
      case AND, OR, NOT, IS_NULL, IS_NOT_NULL, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE ->
          requireNonNull(StandardOperators.spell(call, operands));
      case EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL,
          IS_DISTINCT_FROM,
          IS_NOT_DISTINCT_FROM ->
          only(
              ColumnComparison.isSameFamily(types.get(0), types.get(1)),
              call,
              requireNonNull(StandardOperators.spell(call, operands)));
      // A pattern that ends in its escape character fails at different rows in the two systems.
      case LIKE ->
          only(
              call.getOperator().equals(SqlStdOperatorTable.LIKE)
                  && operands.size() == 2
                  && call.getOperands().get(1) instanceof RexLiteral pattern
                  && !String.valueOf(pattern.getValueAs(String.class)).endsWith("\\"),
              call,
              "(" + operands.get(0) + " LIKE " + operands.get(1) + ")");
      case CASE -> choice(call, operands);
      case CAST -> cast(call, types.get(0), operands.get(0));
      case PLUS, MINUS, TIMES, DIVIDE -> arithmetic(call, types, operands);
      case MINUS_PREFIX ->
          only(
              SqlTypeUtil.isExactNumeric(call.getType()),
              call,
              "(- " + operands.get(0) + "::" + type(call) + ")");
      case EXTRACT ->
          only(
              DATE_FIELDS.contains(operands.get(0))
                  && SqlTypeUtil.isExactNumeric(call.getType())
                  && (SqlTypeUtil.isDate(types.get(1)) || SqlTypeUtil.isTimestamp(types.get(1))),
              call,
              "date_part('"
                  + operands.get(0)
                  + "', "
                  + PostgresTypes.finite(operands.get(1), types.get(1))
                  + ")::int8");
      default -> text(new FunctionCall(call, operands), types);
    };
  }

  static String aggregate(Dialect.Aggregation call, String suffix) {
    AggregateFunction function =
        call.declared().orElseThrow(() -> PostgresDialect.decline(call.name()));
    RelDataType type = call.type();
    boolean exact = SqlTypeUtil.isExactNumeric(type);
    boolean same =
        switch (function) {
          case COUNT, ROW_NUMBER, RANK, DENSE_RANK, BOOL_AND, BOOL_OR -> true;
          case SUM, SUM0 -> exact || type.getSqlTypeName() == SqlTypeName.DOUBLE;
          case AVG -> exact;
          case MIN, MAX ->
              !SqlTypeUtil.isBoolean(type)
                  && !SqlTypeUtil.isBinary(type)
                  && !CalciteTypes.isUuid(type);
          default -> false;
        };
    if (!same || !call.modifiers().isEmpty() || call.arguments().size() > 1) {
      throw PostgresDialect.decline(call.name());
    }
    String rest =
        "("
            + (call.distinct() ? "DISTINCT " : "")
            + (function == AggregateFunction.COUNT && call.arguments().isEmpty()
                ? "*"
                : String.join("", call.arguments()))
            + ")"
            + suffix;
    return switch (function) {
      case SUM0 -> "coalesce(sum" + rest + ", 0)";
      case AVG ->
          PostgresQuotients.mean(
              "sum" + rest, call.argumentTypes().get(0).getScale(), "count" + rest, type);
      default -> function.sqlName().toLowerCase(Locale.ROOT) + rest;
    };
  }

  private static String choice(RexCall call, List<String> operands) {
    // The server folds a constant in a branch that is never taken, and may fail on it.
    return only(
        call.getOperands().stream()
            .noneMatch(
                operand ->
                    operand instanceof RexCall
                        && RexUtil.isConstant(operand)
                        && !RexUtil.isNullLiteral(operand, true)),
        call,
        StandardOperators.choice(operands));
  }

  private static String cast(RexCall call, RelDataType from, String operand) {
    RelDataType to = call.getType();
    if (ColumnComparison.isWidening(call)
        || SqlTypeUtil.equalSansNullability(from, to)
        || (SqlTypeUtil.isCharacter(from)
            && SqlTypeUtil.isCharacter(to)
            && (to.getPrecision() < 0
                || (from.getPrecision() >= 0 && from.getPrecision() <= to.getPrecision())))) {
      // Leave a widening cast out: arithmetic casts its own operands, and in a comparison the cast
      // would prevent the use of an index.
      return operand;
    } else if (SqlTypeUtil.isExactNumeric(from)
        && (SqlTypeUtil.isExactNumeric(to)
            || (SqlTypeUtil.isIntType(from) && to.getSqlTypeName() == SqlTypeName.DOUBLE))) {
      return "CAST("
          + operand
          + " AS "
          + (SqlTypeUtil.isDecimal(to) ? CalciteTypes.fromCalcite(to) : type(call))
          + ")";
    } else if ((SqlTypeUtil.isIntType(from) || CalciteTypes.isUuid(from))
        && SqlTypeUtil.isCharacter(to)
        && to.getPrecision() < 0) {
      return "(" + operand + "::text" + PostgresDialect.BY_CODE_POINT + ")";
    }
    // The transaction is in UTC, as a plain cast is.
    return only(
        (SqlTypeUtil.isTimestamp(from) && (SqlTypeUtil.isDate(to) || SqlTypeUtil.isTimestamp(to)))
            || (SqlTypeUtil.isDate(from) && SqlTypeUtil.isTimestamp(to)),
        call,
        (SqlTypeUtil.isDatetime(from) ? PostgresTypes.finite(operand, from) : operand)
            + "::"
            + type(call));
  }

  private static String arithmetic(RexCall call, List<RelDataType> types, List<String> operands) {
    only(
        SqlTypeUtil.isExactNumeric(call.getType())
            && types.stream().allMatch(SqlTypeUtil::isExactNumeric),
        call,
        "");
    if (Quotients.isRounded(call)) {
      return PostgresQuotients.call(call, operands.get(0), operands.get(1));
    }
    return "("
        + operands.get(0)
        + "::"
        + type(call)
        + " "
        + call.getOperator().getName()
        + " "
        + operands.get(1)
        + "::"
        + type(call)
        + ")";
  }

  private static String text(FunctionCall call, List<RelDataType> types) {
    only(!types.isEmpty() && SqlTypeUtil.isCharacter(types.get(0)), call.node(), "");
    if (!(call.function() instanceof TextFunction function)) {
      throw PostgresDialect.decline(call.name());
    }
    return switch (function) {
      case CONCAT_OPERATOR ->
          only(
              SqlTypeUtil.isCharacter(types.get(1)),
              call.node(),
              "(" + String.join(" || ", call.operands()) + ")");
      case LENGTH -> call.fill("length($1)");
      case SUBSTRING, SUBSTR ->
          only(
              types.stream().skip(1).allMatch(type -> type.getSqlTypeName() == SqlTypeName.INTEGER),
              call.node(),
              "substr(" + String.join(", ", call.operands()) + ")");
      default -> throw PostgresDialect.decline(call.name());
    };
  }

  private static String type(RexCall call) {
    return PostgresTypes.name(CalciteTypes.fromCalcite(call.getType()));
  }

  private static String only(boolean exact, RexCall call, String sql) {
    if (!exact) {
      throw PostgresDialect.decline("this use of " + call.getOperator().getName());
    }
    return sql;
  }
}
