package io.civilizer.planner.language;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.function.ArrayFunction;
import io.civilizer.core.function.DeclaredFunction;
import io.civilizer.core.function.JsonFunction;
import io.civilizer.core.function.TextFunction;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Subtype;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The operators and functions whose meaning depends on whether a text is JSON. */
final class JsonOverloads {
  private JsonOverloads() {}

  /** Tells whether it has given the call a meaning. */
  static boolean resolve(TypedCall call) {
    SqlOperator operator = call.call().getOperator();
    DeclaredFunction function = call.function();
    if (function instanceof JsonFunction json) {
      return resolve(json, call);
    } else if (function == ArrayFunction.CONTAINS_ALL || function == ArrayFunction.IS_CONTAINED) {
      requireText(call, 2, "two arrays, or two JSON values");
      int whole = function == ArrayFunction.CONTAINS_ALL ? 0 : 1;
      return call.means(
          ColumnType.BOOLEAN,
          (calls, operands) ->
              calls.of(JsonFunction.JSONB_CONTAINS, operands.get(whole), operands.get(1 - whole)));
    } else if (function == ArrayFunction.ITEM) {
      return call.isJsonb(0) && part(call, JsonFunction.MEMBER);
    } else if (function == TextFunction.CONCAT_OPERATOR) {
      return areJsonb(call)
          && call.means(
              ColumnType.TEXT,
              (calls, operands) ->
                  calls.of(ColumnType.TEXT, JsonFunction.JSONB_CONCAT.operator(), operands));
    } else if (operator.getKind() == SqlKind.MINUS && call.size() == 2) {
      return call.isJsonb(0) && resolve(JsonFunction.JSONB_DELETE, call);
    } else if (ArrayOverloads.isComparison(operator)) {
      return areJsonb(call)
          && call.means(
              ColumnType.BOOLEAN,
              (calls, operands) ->
                  calls.of(
                      ColumnType.BOOLEAN,
                      operator,
                      operands.stream()
                          .map(operand -> calls.of(JsonFunction.SORT_KEY, operand))
                          .toList()));
    } else if (operator.getKind() == SqlKind.CAST
        && call.isJsonb(0)
        && SqlTypeUtil.isIntType(call.type(1))) {
      // The number 1.5 is rounded, where the text '1.5' would be refused.
      call.call().setOperand(0, ImpliedCasts.cast(call.call().operand(0), SqlTypeName.DECIMAL));
      return true;
    } else if (call.call().isA(Set.of(SqlKind.IN, SqlKind.NOT_IN))
        && call.call().operand(1) instanceof SqlNodeList list
        && call.isJsonb(0)) {
      call.call().setOperand(0, sortKey(call.call().operand(0)));
      list.replaceAll(JsonOverloads::sortKey);
      return true;
    } else if (operator.getKind() == SqlKind.BETWEEN && call.isJsonb(0)) {
      for (int operand = 0; operand < call.size(); operand++) {
        call.call().setOperand(operand, sortKey(call.call().operand(operand)));
      }
      return true;
    }
    return false;
  }

  static SqlNode sortKey(SqlNode jsonb) {
    return JsonFunction.SORT_KEY.operator().createCall(jsonb.getParserPosition(), jsonb);
  }

  private static boolean resolve(JsonFunction function, TypedCall call) {
    return switch (function) {
      case MEMBER, MEMBER_AS_TEXT, AT_PATH, AT_PATH_AS_TEXT -> part(call, function);
      case SORT_KEY ->
          call.isArray(0)
              && call.means(
                  CalciteTypes.fromCalcite(call.type(0)), (calls, operands) -> operands.get(0));
      case JSONB_EXISTS_ANY, JSONB_EXISTS_ALL -> withPath(call, function, ColumnType.BOOLEAN);
      case JSONB_DELETE_PATH, JSONB_SET, JSONB_INSERT -> withPath(call, function, ColumnType.TEXT);
      case JSONB_DELETE -> {
        if (!call.mayBeText(1) && !call.isArray(1) && !SqlTypeUtil.isIntType(call.type(1))) {
          throw call.mismatch(
              "JSON and a key, an array of keys or an index. For arithmetic, cast the JSON to a"
                  + " number");
        }
        yield call.means(
            ColumnType.TEXT,
            (calls, operands) -> calls.of(ColumnType.TEXT, function.operator(), operands));
      }
      case TO_JSON -> builds(call, (calls, values) -> values.get(0));
      case TO_JSONB ->
          builds(call, (calls, values) -> calls.of(JsonFunction.CAST_TO_JSONB, values.get(0)));
      case ROW,
          JSON_BUILD_OBJECT,
          JSONB_BUILD_OBJECT,
          JSON_BUILD_ARRAY,
          JSONB_BUILD_ARRAY,
          JSON_OBJECT_AGG,
          JSONB_OBJECT_AGG ->
          builds(call, (calls, values) -> calls.of(ColumnType.TEXT, function.operator(), values));
      case JSON_AGG, JSONB_AGG -> {
        SqlCall collected = JsonAggregates.arrayAggregate(call.call());
        // json_agg breaks the line before a row or an array. DISTINCT sorts, and jsonb in its own
        // order.
        boolean option =
            function == JsonFunction.JSON_AGG
                ? SqlTypeUtil.isArray(requireNonNull(call.type(0).getComponentType()))
                    || (collected.operand(0) instanceof SqlCall row
                        && JsonFunction.ROW.isCalledBy(row.getOperator()))
                : collected.getFunctionQuantifier() != null
                    && collected.operandCount() == 1
                    && call.json(0) == Subtype.JSONB;
        yield builds(
            call,
            (calls, values) ->
                calls.of(function, values.get(0), calls.builder().makeLiteral(option)));
      }
      default -> false;
    };
  }

  /** A constant beside jsonb is jsonb. */
  private static boolean areJsonb(TypedCall call) {
    return call.isJsonb(0)
        ? call.isUntyped(1) || call.isJsonb(1)
        : call.isUntyped(0) && call.isJsonb(1);
  }

  private static boolean part(TypedCall call, JsonFunction function) {
    boolean hasPath = function == JsonFunction.AT_PATH || function == JsonFunction.AT_PATH_AS_TEXT;
    boolean hasIndex = !hasPath && SqlTypeUtil.isIntType(call.type(1));
    requireText(
        call,
        hasIndex || (hasPath && call.isArray(1)) ? 1 : 2,
        hasPath ? "JSON and a path such as '{a,0}'" : "JSON and a key or an index");
    Subtype type = call.json(0);
    return call.means(
        ColumnType.TEXT,
        (calls, operands) ->
            calls.of(
                function,
                type == Subtype.NONE
                    ? calls.of(JsonFunction.SPACED, operands.get(0))
                    : type == Subtype.JSONB && hasIndex
                        ? calls.of(JsonFunction.INDEXABLE, operands.get(0))
                        : operands.get(0),
                hasPath ? calls.array(operands.get(1), ColumnType.TEXT) : operands.get(1)));
  }

  private static boolean withPath(TypedCall call, JsonFunction function, ColumnType type) {
    requireText(call, call.isArray(1) ? 1 : 2, "JSON and an array of keys, such as '{a,b}'");
    return call.means(
        type,
        (calls, operands) -> {
          List<RexNode> typed = new ArrayList<>(operands);
          typed.set(1, calls.array(operands.get(1), ColumnType.TEXT));
          if (typed.size() == 4) {
            typed.set(3, calls.cast(operands.get(3), ColumnType.BOOLEAN));
          }
          return calls.of(type, function.operator(), typed);
        });
  }

  /** The meaning gets each operand as JSON. One that is JSON already nests, and is not quoted. */
  private static boolean builds(TypedCall call, ResolvedOperator.Meaning meaning) {
    List<Subtype> types = IntStream.range(0, call.size()).mapToObj(call::json).toList();
    List<Boolean> quotients =
        IntStream.range(0, call.size())
            .mapToObj(
                index ->
                    QuotientTexts.isQuotient(
                        call.call().operand(index), call.type(index), call.scope()))
            .toList();
    return call.means(
        ColumnType.TEXT,
        (calls, operands) ->
            meaning.of(
                calls,
                IntStream.range(0, operands.size())
                    .mapToObj(
                        index -> {
                          RexNode value = operands.get(index);
                          if (quotients.get(index)) {
                            return QuotientTexts.text(calls.builder(), value);
                          }
                          return types.get(index) == Subtype.NONE
                              ? calls.of(JsonFunction.TO_JSON, value)
                              : SqlTypeUtil.isArray(value.getType())
                                  ? calls.of(JsonFunction.LIST, value)
                                  : value;
                        })
                    .toList()));
  }

  private static void requireText(TypedCall call, int operands, String wanted) {
    if (!IntStream.range(0, operands).allMatch(call::mayBeText)) {
      throw call.mismatch(wanted);
    }
  }
}
