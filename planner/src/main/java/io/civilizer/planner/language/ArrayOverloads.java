package io.civilizer.planner.language;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.function.ArrayFunction;
import io.civilizer.core.function.DeclaredFunction;
import io.civilizer.core.function.ShorthandFunction;
import io.civilizer.core.function.TextFunction;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.parse.NodePositions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * The operators and functions of arrays, whose operands must first be given one type of element.
 */
final class ArrayOverloads {
  private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");

  /** The decimals that a constant keeps where it is compared with a decimal that has fewer. */
  private static final int CONSTANT_SCALE = 12;

  private ArrayOverloads() {}

  /** Tells whether it has given the call a meaning. */
  static boolean resolve(TypedCall call) {
    SqlOperator operator = call.call().getOperator();
    DeclaredFunction function = call.function();
    if (operator.getKind() == SqlKind.CAST
        && call.isArray(0)
        && SqlTypeUtil.isCharacter(call.type(1))) {
      SqlNode array = call.call().operand(0);
      call.call()
          .setOperand(
              0, ArrayFunction.AS_TEXT.operator().createCall(array.getParserPosition(), array));
      return true;
    } else if (isComparison(operator)) {
      return (call.isArray(0) || call.isArray(1))
          && tests(call, operator, "aa", ColumnType.BOOLEAN);
    } else if (function == TextFunction.CONCAT_OPERATOR) {
      return call.isArray(0) != call.isArray(1)
          && joins(call, roleBesideArray(call, 0) + roleBesideArray(call, 1));
    } else if (function == TextFunction.CONTAINS) {
      return call.isArray(0)
          && tests(call, ArrayFunction.LIST_CONTAINS.operator(), "ae", ColumnType.BOOLEAN);
    } else if (function instanceof ShorthandFunction shorthand) {
      return switch (shorthand) {
        case ARRAY_APPEND -> joins(call, "ae");
        case ARRAY_PREPEND -> joins(call, "ea");
        case ARRAY_CAT -> joins(call, "aa");
        case CAST_TO_ARRAY -> cast(call);
        default -> false;
      };
    } else if (function instanceof ArrayFunction array) {
      return switch (array) {
        case QUANTIFIED -> quantified(call);
        case CONTAINS_ALL, IS_CONTAINED ->
            (call.isArray(0) || call.isArray(1))
                && tests(call, array.operator(), "aa", ColumnType.BOOLEAN);
        case OVERLAP -> tests(call, array.operator(), "aa", ColumnType.BOOLEAN);
        case LIST_CONTAINS -> tests(call, array.operator(), "ae", ColumnType.BOOLEAN);
        case ARRAY_POSITION -> tests(call, array.operator(), "ae", ColumnType.INTEGER);
        case ARRAY_POSITIONS ->
            tests(call, array.operator(), "ae", ColumnType.arrayOf(ColumnType.INTEGER));
        case ARRAY_REMOVE, ARRAY_REPLACE -> {
          String roles = array == ArrayFunction.ARRAY_REMOVE ? "ae" : "aee";
          ColumnType element = element(call, roles, false);
          ColumnType type = ColumnType.arrayOf(element);
          yield call.means(
              type,
              (calls, operands) ->
                  calls.of(type, array.operator(), typed(calls, operands, roles, element)));
        }
        default -> false;
      };
    }
    return false;
  }

  static boolean isComparison(SqlOperator operator) {
    return operator instanceof SqlBinaryOperator
        && (COMPARISONS.contains(operator.getName())
            || operator.getKind() == SqlKind.IS_DISTINCT_FROM
            || operator.getKind() == SqlKind.IS_NOT_DISTINCT_FROM);
  }

  /** Beside an array, a NULL or a constant in braces is an array too. */
  private static String roleBesideArray(TypedCall call, int index) {
    return (call.call().operand(index) instanceof SqlCharStringLiteral text
            ? text.getValueAs(String.class).strip().startsWith("{")
            : call.isUntyped(index) || call.isArray(index))
        ? "a"
        : "e";
  }

  private static boolean cast(TypedCall call) {
    if (!call.isArray(0) && !call.mayBeText(0)) {
      throw new CivilizerException(
              SqlState.INVALID_QUERY,
              "Cannot cast "
                  + CalciteTypes.fromCalcite(call.type(0))
                  + " to an array. Write ARRAY[value].")
          .at(NodePositions.start(call.call().getParserPosition()));
    }
    ColumnType element = CalciteTypes.fromCalcite(call.type(1));
    // The type of an array does not tell its dimensions in PostgreSQL, so a cast keeps them.
    for (RelDataType inner = call.type(0).getComponentType();
        inner != null && SqlTypeUtil.isArray(inner);
        inner = inner.getComponentType()) {
      element = ColumnType.arrayOf(element);
    }
    ColumnType target = element;
    return call.means(
        ColumnType.arrayOf(target), (calls, operands) -> calls.array(operands.get(0), target));
  }

  private static boolean joins(TypedCall call, String roles) {
    ColumnType element = element(call, roles, false);
    ColumnType type = ColumnType.arrayOf(element);
    return call.means(
        type,
        (calls, operands) ->
            calls.of(
                type,
                SqlStdOperatorTable.CONCAT,
                typed(calls, operands, roles, element).stream()
                    .map(
                        operand ->
                            SqlTypeUtil.isArray(operand.getType())
                                ? operand
                                : calls.of(
                                    type,
                                    SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR,
                                    List.of(operand)))
                    .toList()));
  }

  private static boolean tests(
      TypedCall call, SqlOperator operator, String roles, ColumnType type) {
    ColumnType element = element(call, roles, true);
    return call.means(
        type,
        (calls, operands) -> calls.of(type, operator, typed(calls, operands, roles, element)));
  }

  private static boolean quantified(TypedCall call) {
    String symbol = call.call().<SqlLiteral>operand(2).getValueAs(String.class);
    boolean all = call.call().<SqlLiteral>operand(3).getValueAs(String.class).equals("ALL");
    ColumnType element = element(call, "ea", true);
    if (!COMPARISONS.contains(symbol) && !element.isText()) {
      throw call.mismatch("a text and an array of texts with " + symbol);
    } else if (!symbol.equals(all ? "<>" : "=")) {
      return tests(call, ArrayFunction.QUANTIFIED.operator(), "ea", ColumnType.BOOLEAN);
    }
    return call.means(
        ColumnType.BOOLEAN,
        (calls, operands) -> {
          RexNode test =
              calls.of(
                  ColumnType.BOOLEAN,
                  ArrayFunction.IN_ARRAY.operator(),
                  typed(calls, operands.subList(0, 2), "ea", element));
          return all ? calls.builder().makeCall(SqlStdOperatorTable.NOT, test) : test;
        });
  }

  /**
   * The type that all the operands' elements can have. Text beside another type is read as that,
   * and a placeholder is given it.
   *
   * @param roles a letter for each operand: {@code a} for an array, {@code e} for an element
   */
  private static ColumnType element(TypedCall call, String roles, boolean onlyCompares) {
    ColumnType element = commonElement(call, roles, onlyCompares);
    for (int index = 0; index < roles.length(); index++) {
      call.typePlaceholder(
          index, roles.charAt(index) == 'a' ? ColumnType.arrayOf(element) : element);
    }
    return element;
  }

  private static ColumnType commonElement(TypedCall call, String roles, boolean onlyCompares) {
    List<RelDataType> types = new ArrayList<>();
    for (int index = 0; index < roles.length(); index++) {
      if (!call.mayBeText(index)) {
        RelDataType type =
            roles.charAt(index) == 'a' ? call.type(index).getComponentType() : call.type(index);
        if (type == null || type.isStruct()) {
          throw call.mismatch(
              "an array as operand "
                  + (roles.indexOf('a') + 1)
                  + ", and values of its elements' type");
        } else if (SqlTypeUtil.isArray(type) && !isComparison(call.call().getOperator())) {
          throw CivilizerException.unsupported(
                  call.call().getOperator().getName() + " with an array of arrays")
              .at(NodePositions.start(call.call().getParserPosition()));
        } else if (!SqlTypeUtil.isCharacter(type) && !SqlTypeUtil.isNull(type)) {
          types.add(type);
        }
      }
    }
    if (types.isEmpty()) {
      return ColumnType.TEXT;
    }
    RelDataType common = CalciteTypes.FACTORY.leastRestrictive(types);
    if (common == null) {
      throw call.mismatch("elements of one type");
    }
    ColumnType element = CalciteTypes.fromCalcite(common);
    return onlyCompares
            && types.size() < roles.length()
            && element.kind() == ColumnType.Kind.DECIMAL
        ? ColumnType.decimal(ColumnType.MAX_PRECISION, Math.max(element.scale(), CONSTANT_SCALE))
        : element;
  }

  private static List<RexNode> typed(
      ResolvedOperator.Calls calls, List<RexNode> operands, String roles, ColumnType element) {
    return IntStream.range(0, operands.size())
        .mapToObj(
            index ->
                index >= roles.length()
                    ? operands.get(index)
                    : roles.charAt(index) == 'a'
                        ? calls.array(operands.get(index), element)
                        : calls.cast(operands.get(index), element))
        .toList();
  }
}
