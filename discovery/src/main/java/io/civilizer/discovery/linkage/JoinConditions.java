package io.civilizer.discovery.linkage;

import io.civilizer.core.function.TextFunction;
import io.civilizer.core.text.Place;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;

/** The one place that says when two columns of different stores hold the same value. */
public final class JoinConditions {
  private static final Map<ValueMatch, TextFunction> CODES =
      Map.of(
          ValueMatch.COUNTRY,
          TextFunction.COUNTRY_CODE,
          ValueMatch.US_STATE,
          TextFunction.US_STATE_CODE);
  private static final Pattern TRAILING_ZEROS = Pattern.compile("\\.?0*$");
  private static final Pattern NO_TIME = Pattern.compile("( 00:00:00)?(\\+00)?$");

  private JoinConditions() {}

  /**
   * The conditions of a link between the builder's two plans. The upper plan has just one end's
   * columns, and the lower one starts with the other end's.
   */
  public static List<RexNode> ofLink(RelBuilder plan, IntFunction<ValueMatch> matches) {
    return IntStream.range(0, plan.fields().size())
        .mapToObj(
            pair ->
                equal(
                    plan.getRexBuilder(),
                    plan.field(2, 0, pair),
                    plan.field(2, 1, pair),
                    matches.apply(pair)))
        .toList();
  }

  /** The equality of the two sides' {@link #key}s. */
  public static RexNode equal(RexBuilder builder, RexNode a, RexNode b, ValueMatch match) {
    return builder.makeCall(
        SqlStdOperatorTable.EQUALS,
        key(builder, a, CalciteTypes.fromCalcite(b.getType()), match),
        key(builder, b, CalciteTypes.fromCalcite(a.getType()), match));
  }

  /**
   * One side's value in the form in which it is compared with the other side's, by {@code =}. If
   * only one side is text, the other is cast to text, because that cast cannot fail.
   */
  public static RexNode key(RexBuilder builder, RexNode value, ColumnType other, ValueMatch match) {
    ColumnType type = CalciteTypes.fromCalcite(value.getType());
    RexNode text = asTextIf(needsCast(type, other), builder, value);
    if (isAsWritten(type, other, match)) {
      return text;
    }
    RexNode loose = builder.makeCall(TextFunction.MATCH_KEY.operator(), text);
    TextFunction code = CODES.get(match);
    return code == null
        ? loose
        : builder.makeCall(
            SqlStdOperatorTable.COALESCE, builder.makeCall(code.operator(), text), loose);
  }

  /** As {@link #key}, in SQL that a person can run. */
  public static String keySql(String column, ColumnType type, ColumnType other, ValueMatch match) {
    String text = needsCast(type, other) ? "CAST(" + column + " AS VARCHAR)" : column;
    if (isAsWritten(type, other, match)) {
      return text;
    }
    String loose = sql(TextFunction.MATCH_KEY, text);
    TextFunction code = CODES.get(match);
    return code == null ? loose : "coalesce(" + sql(code, text) + ", " + loose + ")";
  }

  /** As {@link #key}, from a value's text: two values join if these are equal. */
  public static String keyText(String text, ColumnType type, ColumnType other, ValueMatch match) {
    if (type.isNumber() && other.isNumber()) {
      return text.contains(".") ? TRAILING_ZEROS.matcher(text).replaceFirst("") : text;
    } else if (type.isDateOrTimestamp() && other.isDateOrTimestamp()) {
      return text.endsWith("00") ? NO_TIME.matcher(text).replaceFirst("") : text;
    } else if (isAsWritten(type, other, match)) {
      return text;
    }
    // A code is in capitals, so it equals no unknown value's key.
    Place place = match.place();
    String code = place == null ? null : place.code(text);
    return code == null ? Text.canonical(text) : code;
  }

  /** The value that {@link #key} was given, and the match that it was given. */
  public record Compared(RexNode value, ValueMatch match) {}

  /** Undoes {@link #key}, but for its cast. Any other expression is compared as it is. */
  public static Compared compared(RexNode key) {
    if (RexUtil.removeCast(key) instanceof RexCall call) {
      if (TextFunction.MATCH_KEY.isCalledBy(call.getOperator())) {
        return new Compared(call.getOperands().get(0), ValueMatch.LOOSE);
      }
      for (Map.Entry<ValueMatch, TextFunction> code : CODES.entrySet()) {
        if (code.getValue().isCalledBy(call.getOperator())) {
          return new Compared(call.getOperands().get(0), code.getKey());
        }
      }
      // In a query that was parsed, COALESCE(a, b) has become CASE WHEN a IS NOT NULL THEN a ...
      if (call.isA(SqlKind.COALESCE) || call.isA(SqlKind.CASE)) {
        Compared first = compared(call.getOperands().get(call.isA(SqlKind.CASE) ? 1 : 0));
        if (CODES.containsKey(first.match())) {
          return first;
        }
      }
    }
    return new Compared(key, ValueMatch.EXACT);
  }

  /** Only text has several spellings, and a whole number's own text is its key already. */
  private static boolean isAsWritten(ColumnType type, ColumnType other, ValueMatch match) {
    return match == ValueMatch.EXACT || type.isWholeNumber() || !(type.isText() || other.isText());
  }

  private static String sql(TextFunction function, String operand) {
    return function.sqlName().toLowerCase(Locale.ROOT) + "(" + operand + ")";
  }

  public static boolean canCompare(ColumnType a, ColumnType b) {
    return a.isText()
        || b.isText()
        || a.equals(b)
        || (a.isNumber() && b.isNumber())
        || (a.isDateOrTimestamp() && b.isDateOrTimestamp());
  }

  /** Whether a column of the first type must become text to be compared with one of the second. */
  public static boolean needsCast(ColumnType type, ColumnType other) {
    return other.isText() && !type.isText();
  }

  private static RexNode asTextIf(boolean needed, RexBuilder builder, RexNode value) {
    return needed ? builder.makeCast(CalciteTypes.toCalcite(ColumnType.TEXT), value) : value;
  }
}
