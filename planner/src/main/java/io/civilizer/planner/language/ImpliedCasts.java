package io.civilizer.planner.language;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.function.AggregateFunction;
import io.civilizer.core.function.JsonFunction;
import io.civilizer.core.function.NumberFunction;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.parse.NodePositions;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.Litmus;
import org.jspecify.annotations.Nullable;

/**
 * Casts whose target depends on the operand's type, which PostgreSQL's rules need and Calcite
 * lacks.
 */
final class ImpliedCasts {
  /** The decimals that a bare {@code NUMERIC} keeps of a value that has no scale of its own. */
  private static final int BARE_NUMERIC_SCALE = 12;

  /** A cast to {@code NUMERIC} without a scale must not round to whole numbers. */
  static final SqlFunction TO_NUMERIC = conversion("$numeric", ImpliedCasts::numeric);

  /** The same where the query rounds to fewer decimals, so that it misses no tiny value. */
  private static final SqlFunction TO_COARSE_NUMERIC =
      conversion("$coarse_numeric", ImpliedCasts::numeric);

  /** What leaves a rounding error about as large as it is. */
  private static final Set<SqlKind> ADDITIVE =
      Set.of(
          SqlKind.PLUS,
          SqlKind.MINUS,
          SqlKind.MINUS_PREFIX,
          SqlKind.SUM,
          SqlKind.AVG,
          SqlKind.MIN,
          SqlKind.MAX,
          SqlKind.COALESCE,
          SqlKind.OVER,
          SqlKind.FILTER);

  /** Calcite would cast by its own intervals, which hold either months or days. */
  private static final SqlFunction TO_INTERVAL =
      conversion("$interval", operand -> CalciteTypes.toCalcite(ColumnType.INTERVAL));

  static final List<SqlOperator> ALL = List.of(TO_NUMERIC, TO_COARSE_NUMERIC, TO_INTERVAL);

  private ImpliedCasts() {}

  /** The call, with the conversions that it implies written out. */
  static SqlCall apply(SqlCall call) {
    SqlParserPos position = call.getParserPosition();
    if (call.getKind() == SqlKind.CAST
        && call.operand(1) instanceof SqlDataTypeSpec type
        && type.getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic) {
      String name = basic.getTypeName().getSimple();
      if (name.equals(SqlTypeName.DECIMAL.name()) && basic.getPrecision() < 0) {
        return toNumeric(call.operand(0), position);
      } else if (name.equals(CalciteTypes.INEXACT_NUMERIC.name())) {
        call.setOperand(
            1,
            new SqlDataTypeSpec(new SqlBasicTypeNameSpec(SqlTypeName.DOUBLE, position), position));
      }
    } else if (call.getKind() == SqlKind.CAST
        && call.operand(1) instanceof SqlDataTypeSpec type
        && type.getTypeName().toString().matches("(?i)jsonb?")) {
      return (type.getTypeName().toString().equalsIgnoreCase("json")
              ? JsonFunction.CAST_TO_JSON
              : JsonFunction.CAST_TO_JSONB)
          .operator()
          .createCall(position, cast(call.operand(0), SqlTypeName.VARCHAR));

    } else if (call.operandCount() == 3
        && (AggregateFunction.LEAD.isCalledBy(call.getOperator())
            || AggregateFunction.LAG.isCalledBy(call.getOperator()))) {
      // Calcite would cut the default to the value's type. A CASE has the type of both.
      call.setOperand(
          0,
          new SqlCase(
              position,
              null,
              SqlNodeList.of(SqlLiteral.createBoolean(true, position)),
              SqlNodeList.of(call.<SqlNode>operand(0)),
              SqlNode.clone(call.<SqlNode>operand(2))));
    } else if (call.getKind() == SqlKind.CAST
        && call.operand(1) instanceof SqlIntervalQualifier fields) {
      return toInterval(call.operand(0), fields, position);
    } else if (isCoarseRounding(call)) {
      coarsen(call, 0);
    }
    return call;
  }

  private static RelDataType numeric(RelDataType operand) {
    return CalciteTypes.isInexactNumeric(operand)
        ? operand
        : CalciteTypes.toCalcite(
            ColumnType.decimal(
                ColumnType.MAX_PRECISION,
                SqlTypeUtil.isExactNumeric(operand) ? operand.getScale() : BARE_NUMERIC_SCALE));
  }

  private static boolean isCoarseRounding(SqlCall call) {
    return (NumberFunction.ROUND.isCalledBy(call.getOperator())
            || NumberFunction.TRUNC.isCalledBy(call.getOperator()))
        && (call.operandCount() == 1
            || (call.operandCount() == 2
                && call.operand(1) instanceof SqlNumericLiteral places
                && places.getValueAs(BigDecimal.class).doubleValue() <= BARE_NUMERIC_SCALE));
  }

  private static void coarsen(SqlCall parent, int index) {
    if (!(parent.operand(index) instanceof SqlCall term)) {
      return;
    }
    if (term.getOperator().equals(TO_NUMERIC)) {
      parent.setOperand(
          index, TO_COARSE_NUMERIC.createCall(term.getParserPosition(), term.getOperandList()));
    } else if (term.isA(ADDITIVE)
        || ADDITIVE.stream()
            .anyMatch(kind -> kind.name().equalsIgnoreCase(term.getOperator().getName()))) {
      for (int operand = 0; operand < term.operandCount(); operand++) {
        coarsen(term, operand);
      }
    }
  }

  /**
   * Makes each cast that is also in a key of GROUP BY the same call, or it would not be grouped.
   */
  static void alignWithKeys(SqlSelect select, FromClause from) {
    List<SqlNode> grouped =
        calls(Nodes.list(GroupKeys.values(select, from)), TO_NUMERIC).stream()
            .map(cast -> from.canonical(cast.<SqlNode>operand(0)))
            .toList();
    if (grouped.isEmpty()) {
      return;
    }
    for (SqlNode clause : select.getOperandList()) {
      for (SqlBasicCall cast : calls(clause, TO_COARSE_NUMERIC)) {
        SqlNode value = from.canonical(cast.<SqlNode>operand(0));
        if (grouped.stream().anyMatch(key -> key.equalsDeep(value, Litmus.IGNORE))) {
          cast.setOperator(TO_NUMERIC);
        }
      }
    }
  }

  /** The outermost calls, outside subqueries. */
  private static List<SqlBasicCall> calls(@Nullable SqlNode clause, SqlFunction function) {
    return clause == null
        ? List.of()
        : Nodes.find(clause, part -> Nodes.isCall(part, function)).stream()
            .map(SqlBasicCall.class::cast)
            .toList();
  }

  /** The digits of a constant are known, so its type has room for them all. */
  private static SqlCall toNumeric(SqlNode value, SqlParserPos position) {
    if (value instanceof SqlNumericLiteral number
        && !number.isExact()
        && number.getValueAs(BigDecimal.class).scale() > BARE_NUMERIC_SCALE) {
      return toNumeric(
          SqlLiteral.createCharString(
              number.getValueAs(BigDecimal.class).toPlainString(), position),
          position);
    } else if (value instanceof SqlCharStringLiteral constant) {
      try {
        int scale = new BigDecimal(constant.getValueAs(String.class).strip()).scale();
        if (scale > BARE_NUMERIC_SCALE && scale <= ColumnType.MAX_PRECISION) {
          return SqlStdOperatorTable.CAST.createCall(
              position,
              value,
              new SqlDataTypeSpec(
                  new SqlBasicTypeNameSpec(
                      SqlTypeName.DECIMAL, ColumnType.MAX_PRECISION, scale, position),
                  position));
        }
      } catch (NumberFormatException noNumber) {
        // The cast says so.
      }
    }
    return TO_NUMERIC.createCall(position, value);
  }

  static SqlCall cast(SqlNode value, SqlTypeName type) {
    SqlParserPos position = value.getParserPosition();
    return SqlStdOperatorTable.CAST.createCall(
        position, value, new SqlDataTypeSpec(new SqlBasicTypeNameSpec(type, position), position));
  }

  private static SqlCall toInterval(
      SqlNode value, SqlIntervalQualifier fields, SqlParserPos position) {
    if (fields.typeName().getEndUnit() != TimeUnit.SECOND
        || !fields.useDefaultFractionalSecondPrecision()) {
      throw CivilizerException.unsupported("a cast that cuts an interval to " + fields)
          .at(NodePositions.start(position));
    }
    return TO_INTERVAL.createCall(position, value);
  }

  private static SqlFunction conversion(String name, UnaryOperator<RelDataType> target) {
    return SqlBasicFunction.create(
        name,
        call ->
            call.getTypeFactory()
                .createTypeWithNullability(
                    target.apply(call.getOperandType(0)), call.getOperandType(0).isNullable()),
        OperandTypes.ANY);
  }
}
