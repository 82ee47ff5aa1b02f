package io.civilizer.planner.language;

import static java.util.Objects.requireNonNullElse;

import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/** The scalar and aggregate functions that SQL may name, and how their calls become expressions. */
final class Operators implements SqlOperatorTable, SqlRexConvertletTable {
  /** Calcite's keeps the operand's type, in which 9.99 has no room to become 10. */
  private static final SqlFunction ROUND =
      SqlBasicFunction.create(
          "ROUND",
          call -> {
            RelDataType operand = call.getOperandType(0);
            if (!SqlTypeUtil.isDecimal(operand)) {
              return call.getTypeFactory().createTypeWithNullability(operand, true);
            }
            int places =
                call.getOperandCount() == 1
                    ? 0
                    : call.isOperandLiteral(1, false)
                        ? requireNonNullElse(call.getOperandLiteralValue(1, Integer.class), 0)
                        : operand.getScale();
            int scale = Math.max(0, Math.min(places, operand.getScale()));
            return CalciteTypes.toCalcite(
                ColumnType.decimal(
                    Math.min(
                        ColumnType.MAX_PRECISION,
                        operand.getPrecision() - operand.getScale() + scale + 1),
                    scale));
          },
          OperandTypes.NUMERIC.or(OperandTypes.NUMERIC_INT32));

  static final SqlFunction DATE_TRUNC =
      SqlBasicFunction.create(
          "DATE_TRUNC",
          ReturnTypes.TIMESTAMP_NULLABLE,
          OperandTypes.family(SqlTypeFamily.CHARACTER, SqlTypeFamily.DATETIME));

  /** These hide the standard operators of the same names. */
  private static final SqlOperatorTable OURS =
      SqlOperatorTables.chain(
          SqlOperatorTables.of(ImpliedCasts.ALL),
          SqlOperatorTables.of(
              ROUND,
              DATE_TRUNC,
              SqlLibraryOperators.ILIKE,
              SqlLibraryOperators.NOT_ILIKE,
              SqlLibraryOperators.LENGTH,
              SqlLibraryOperators.LEFT,
              SqlLibraryOperators.RIGHT,
              SqlLibraryOperators.SPLIT_PART,
              SqlLibraryOperators.CONCAT_FUNCTION_WITH_NULL,
              SqlLibraryOperators.GREATEST_PG,
              SqlLibraryOperators.LEAST_PG,
              SqlLibraryOperators.BOOL_AND,
              SqlLibraryOperators.BOOL_OR,
              SqlLibraryOperators.ARRAY_AGG,
              SqlLibraryOperators.STRING_AGG));

  /** Calcite would expand these into arithmetic and CASE, with its own rounding. */
  private static final Set<SqlKind> KEPT_WHOLE =
      Set.of(
          SqlKind.AVG,
          SqlKind.STDDEV_POP,
          SqlKind.STDDEV_SAMP,
          SqlKind.VAR_POP,
          SqlKind.VAR_SAMP,
          SqlKind.GREATEST_PG,
          SqlKind.LEAST_PG);

  @Override
  public void lookupOperatorOverloads(
      SqlIdentifier name,
      @Nullable SqlFunctionCategory category,
      SqlSyntax syntax,
      List<SqlOperator> found,
      SqlNameMatcher matcher) {
    SqlNameMatcher anyCase = SqlNameMatchers.withCaseSensitive(false);
    int before = found.size();
    OURS.lookupOperatorOverloads(name, category, syntax, found, anyCase);
    if (found.size() == before) {
      SqlStdOperatorTable.instance()
          .lookupOperatorOverloads(name, category, syntax, found, anyCase);
    }
  }

  @Override
  public List<SqlOperator> getOperatorList() {
    return SqlOperatorTables.chain(OURS, SqlStdOperatorTable.instance()).getOperatorList();
  }

  @Override
  public @Nullable SqlRexConvertlet get(SqlCall call) {
    if (ImpliedCasts.ALL.contains(call.getOperator())) {
      return (context, cast) ->
          context
              .getRexBuilder()
              .ensureType(
                  context.getValidator().getValidatedNodeType(cast),
                  context.convertExpression(cast.operand(0)),
                  true);
    }
    if (KEPT_WHOLE.contains(call.getKind())
        || call.getOperator().equals(SqlStdOperatorTable.SQRT)) {
      return (context, whole) ->
          context
              .getRexBuilder()
              .makeCall(
                  context.getValidator().getValidatedNodeType(whole),
                  whole.getOperator(),
                  whole.getOperandList().stream().map(context::convertExpression).toList());
    }
    return StandardConvertletTable.INSTANCE.get(call);
  }
}
