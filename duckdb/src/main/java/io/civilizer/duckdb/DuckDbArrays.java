package io.civilizer.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.function.ArrayFunction;
import io.civilizer.core.function.SimilarityFunction;
import io.civilizer.core.sql.FunctionCall;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Literals;
import io.civilizer.duckdb.text.ArrayTexts;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.NonNullableAccessors;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The functions of arrays. */
final class DuckDbArrays {
  private static final String SPLIT =
      "(CASE WHEN $1 = '' THEN [] WHEN $2 IS NULL THEN regexp_extract_all($1, '(?s).') WHEN $2 = ''"
          + " AND $1 IS NOT NULL THEN [$1] ELSE string_split($1, $2) END)";

  private static final String POSITIONS =
      "list_filter(list_transform($1, lambda item, place: CASE WHEN item IS NOT DISTINCT FROM $2"
          + " THEN place END), lambda place: place IS NOT NULL)";

  private DuckDbArrays() {}

  static String call(ArrayFunction function, FunctionCall call) {
    return switch (function) {
      case ITEM -> {
        if (!SqlTypeUtil.isArray(call.typeOf(0))) {
          throw DuckDbFunctions.refuse(call);
        }
        // The engine would count a negative subscript from the end.
        yield call.fill("list_extract($1, greatest($2, 0))");
      }
      case IN_ARRAY -> quantified(call, "=", false);
      case QUANTIFIED -> quantified(call, call.constant(2), call.constant(3).equals("ALL"));
      case CARDINALITY -> "len(" + flat(call) + ")";
      case ARRAY_LENGTH, ARRAY_UPPER -> length(call);
      case ARRAY_LOWER -> "sign(" + length(call) + ")";
      case ARRAY_NDIMS ->
          call.fill("(CASE WHEN len($1) > 0 THEN " + dimensions(call.typeOf(0)) + " END)");
      case ARRAY_DIMS ->
          once(
              call,
              IntStream.range(0, dimensions(call.typeOf(0)))
                  .mapToObj(depth -> "'[1:' || " + lengthAt(depth) + " || ']'")
                  .collect(joining(" || ")));
      case SLICE ->
          once(
              call,
              "CASE WHEN $2 IS NOT NULL AND $3 IS NOT NULL THEN list_slice($1, greatest($2, 1),"
                  + " greatest($3, 0)) END");
      case CONTAINS_ALL -> once(call, containment("$1", "$2"));
      case IS_CONTAINED -> once(call, containment("$2", "$1"));
      case OVERLAP -> call.fill("list_has_any($1, $2)");
      case LIST_CONTAINS -> call.fill("list_contains($1, $2)");
      case ARRAY_POSITION ->
          !call.has(3)
                  && SqlTypeUtil.isCharacter(call.typeOf(1))
                  && SqlTypeUtil.isArray(call.typeOf(0))
                  && SqlTypeUtil.isCharacter(
                      NonNullableAccessors.getComponentTypeOrThrow(call.typeOf(0)))
              ? call.fill("list_position($1, $2)")
              : once(
                  call,
                  call.has(3)
                      ? "list_filter(" + POSITIONS + ", lambda place: place >= $3)[1]"
                      : POSITIONS + "[1]");
      case ARRAY_POSITIONS -> once(call, POSITIONS);
      case ARRAY_REMOVE -> once(call, "list_filter($1, lambda item: item IS DISTINCT FROM $2)");
      case ARRAY_REPLACE ->
          once(
              call,
              "list_transform($1, lambda item: CASE WHEN item IS DISTINCT FROM $2 THEN item ELSE $3"
                  + " END)");
      case FROM_TEXT -> JavaFunctions.call(call);
      case AS_TEXT -> text(call.operand(0), call.typeOf(0));
      case STRING_TO_ARRAY ->
          call.has(3)
              ? once(call, "list_transform(" + SPLIT + ", lambda item: nullif(item, $3))")
              : call.fill(hasOnlyFilledConstants(call) ? "string_split($1, $2)" : SPLIT);
      case ARRAY_TO_STRING -> arrayToString(call);
    };
  }

  /** The two functions that Java computes. */
  static Object compute(ArrayFunction function, JavaArguments given) {
    return function == ArrayFunction.FROM_TEXT
        ? ArrayTexts.read(given.text(0))
        : ArrayTexts.write(given.array(0), given.truth(1, false));
  }

  /** The SQL of an array's text in PostgreSQL, such as <code>{a,"b c"}</code>. */
  static String text(String array, RelDataType type) {
    RelDataType element = requireNonNull(type.getComponentType());
    return JavaFunctions.text(
        ArrayFunction.AS_TEXT,
        JavaFunctions.array(
            "list_transform("
                + array
                + ", lambda item: "
                + DuckDbText.printed("item", element)
                + ")"),
        String.valueOf(SqlTypeUtil.isArray(element)));
  }

  /** Casts each element as it would be cast alone. */
  static String cast(String array, RelDataType from, RelDataType to) {
    return "list_transform("
        + DuckDbDialect.cast(array, CalciteTypes.fromCalcite(from))
        + ", lambda item: "
        + DuckDbCasts.cast(
            "item", requireNonNull(from.getComponentType()), requireNonNull(to.getComponentType()))
        + ")";
  }

  /** Computes each operand once, and outside the template's lambdas, which can hold no subquery. */
  private static String once(FunctionCall call, String template) {
    return IntStream.range(0, call.operands().size())
            .mapToObj(index -> "a" + (index + 1) + " := " + call.operand(index))
            .collect(joining(", ", "list_transform([struct_pack(", ")], lambda given: "))
        + template.replaceAll("\\$(\\d)", "struct_extract(given, 'a$1')")
        + ")[1]";
  }

  /** One test that is true decides an ANY, and one that is false an ALL; else a NULL does. */
  private static String quantified(FunctionCall call, String symbol, boolean all) {
    String test =
        switch (symbol) {
          case "LIKE", "NOT LIKE", "ILIKE", "NOT ILIKE" -> "$1 " + symbol + " item ESCAPE '\\'";
          case "~", "~*", "!~", "!~*" ->
              (symbol.startsWith("!") ? "NOT " : "")
                  + DuckDbPatterns.matchesInJava("$1", "item", symbol.endsWith("*"));
          case "%" ->
              DuckDbDialect.cast(
                  JavaFunctions.text(SimilarityFunction.IS_SIMILAR, "$1", "item"),
                  ColumnType.BOOLEAN);
          case "^@" -> "starts_with($1, item)";
          case "=", "<>", "<", "<=", ">", ">=" -> "$1 " + symbol + " item";
          default ->
              throw CivilizerException.unsupported(
                  "the operator " + symbol + " with ANY or ALL",
                  "Write EXISTS (SELECT FROM unnest(array) AS item WHERE ...).");
        };
    return once(
        call,
        "list_transform([list_transform($2, lambda item: "
            + test
            + ")], lambda tests: CASE WHEN list_contains(tests, "
            + !all
            + ") THEN "
            + !all
            + " WHEN list_count(tests) = len(tests) THEN "
            + all
            + " END)[1]");
  }

  /** No array contains a NULL. */
  private static String containment(String whole, String part) {
    return "CASE WHEN "
        + whole
        + " IS NOT NULL THEN list_count("
        + part
        + ") = len("
        + part
        + ") AND list_has_all("
        + whole
        + ", "
        + part
        + ") END";
  }

  private static int dimensions(RelDataType type) {
    RelDataType element = type.getComponentType();
    return element == null ? 0 : 1 + dimensions(element);
  }

  private static String length(FunctionCall call) {
    return call.fill(
        IntStream.range(0, Math.max(1, dimensions(call.typeOf(0))))
            .mapToObj(depth -> " WHEN $2 = " + (depth + 1) + " THEN " + lengthAt(depth))
            .collect(joining("", "(CASE", " END)")));
  }

  private static String lengthAt(int depth) {
    return "nullif(len(($1)" + "[1]".repeat(depth) + "), 0)";
  }

  /** The first operand's elements, through all its dimensions. */
  private static String flat(FunctionCall call) {
    int inner = Math.max(0, dimensions(call.typeOf(0)) - 1);
    return "flatten(".repeat(inner) + call.operand(0) + ")".repeat(inner);
  }

  private static String arrayToString(FunctionCall call) {
    RelDataType element = call.typeOf(0);
    while (element.getComponentType() != null) {
      element = requireNonNull(element.getComponentType());
    }
    String items =
        "list_transform("
            + flat(call)
            + ", lambda item: "
            + DuckDbText.printed("item", element)
            + ")";
    if (call.operands().size() == 3) {
      items = "list_transform(" + items + ", lambda item: coalesce(item, " + call.operand(2) + "))";
    }
    // The engine's own function takes only a constant separator.
    return "substr(joined(list_transform("
        + items
        + ", lambda item: "
        + call.operand(1)
        + " || item)), length("
        + call.operand(1)
        + ") + 1)";
  }

  /** Then {@link #SPLIT} has no case to tell apart, and need not repeat a long text five times. */
  private static boolean hasOnlyFilledConstants(FunctionCall call) {
    return call.node().getOperands().stream()
        .map(
            operand -> operand.getType().getPrecision() < 0 ? RexUtil.removeCast(operand) : operand)
        .allMatch(
            operand ->
                operand instanceof RexLiteral literal
                    && Literals.value(literal) instanceof String text
                    && !text.isEmpty());
  }
}
