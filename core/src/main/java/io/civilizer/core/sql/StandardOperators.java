package io.civilizer.core.sql;

import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The operators that every engine spells and evaluates as standard SQL does. */
public final class StandardOperators {
  private StandardOperators() {}

  /** Null for any other. */
  public static @Nullable String spell(RexCall call, List<String> operands) {
    String name = call.getOperator().getName();
    return switch (call.getKind()) {
      case AND,
          OR,
          EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL,
          IS_DISTINCT_FROM,
          IS_NOT_DISTINCT_FROM ->
          "(" + String.join(" " + name + " ", operands) + ")";
      case IS_NULL, IS_NOT_NULL, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE ->
          "(" + operands.get(0) + " " + name + ")";
      case NOT -> "(NOT " + operands.get(0) + ")";
      case CASE -> choice(operands);
      case MINUS_PREFIX -> "(- " + operands.get(0) + ")";
      case PLUS_PREFIX -> operands.get(0);
      default -> null;
    };
  }

  /** A CASE, from its conditions and results in turn, and last its ELSE. */
  public static String choice(List<String> operands) {
    StringBuilder sql = new StringBuilder("(CASE");
    for (int index = 0; index + 1 < operands.size(); index += 2) {
      sql.append(" WHEN ")
          .append(operands.get(index))
          .append(" THEN ")
          .append(operands.get(index + 1));
    }
    return sql.append(" ELSE ").append(Util.last(operands)).append(" END)").toString();
  }
}
