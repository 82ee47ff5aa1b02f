package io.civilizer.core.decision;

import static io.civilizer.core.name.Identifiers.literal;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.store.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A change to a column that applies to its present and future rows: a value map, or a transform.
 * Two rules with the same content are the same rule.
 *
 * @param oldValue of a value map, the text of the value that it replaces
 * @param newValue of a value map, the text of the value that it gives
 * @param expression of a transform, its SQL over one row; null for a value map
 * @param condition of a transform, the SQL that chooses its rows; null for all rows
 */
public record StandingRule(
    ColumnName column,
    @Nullable String oldValue,
    @Nullable String newValue,
    @Nullable String expression,
    @Nullable String condition) {
  private static final int ID_LENGTH = 10;

  public static StandingRule map(
      ColumnName column, @Nullable String oldValue, @Nullable String newValue) {
    return new StandingRule(column, oldValue, newValue, null, null);
  }

  public static StandingRule transform(
      ColumnName column, String expression, @Nullable String condition) {
    return new StandingRule(
        column, null, null, expression.strip(), condition == null ? null : condition.strip());
  }

  /** For each column that has rules, their text in order. */
  public static Map<ColumnName, String> byColumn(List<StandingRule> rules) {
    return rules.stream()
        .collect(
            groupingBy(
                StandingRule::column, Collectors.mapping(StandingRule::toString, joining("; "))));
  }

  /**
   * The earlier value map that would leave this one nothing to do: it takes the same value, and no
   * rule after it can bring that value back.
   *
   * @param earlier in the order in which they apply
   */
  public Optional<StandingRule> shadowingMap(List<StandingRule> earlier) {
    for (StandingRule rule : Lists.reverse(earlier)) {
      if (rule.column.equals(column)) {
        if (!isMap() || !rule.isMap() || Objects.equals(rule.newValue, oldValue)) {
          break;
        } else if (Objects.equals(rule.oldValue, oldValue)) {
          return Optional.of(rule);
        }
      }
    }
    return Optional.empty();
  }

  /** The same in every workspace. */
  public String id() {
    return Json.hash(this).substring(0, ID_LENGTH);
  }

  public boolean isMap() {
    return expression == null;
  }

  /** The procedure that makes it. */
  public String kind() {
    return isMap() ? "map_value" : "transform";
  }

  /** The statement that makes it, without a semicolon. */
  public String call() {
    return "CALL " + this;
  }

  @Override
  public String toString() {
    String arguments =
        expression == null
            ? constant(oldValue) + ", " + constant(newValue)
            : literal(expression)
                + (condition == null ? "" : ", condition => " + literal(condition));
    return kind() + "(" + literal(column.toString()) + ", " + arguments + ")";
  }

  private static String constant(@Nullable String text) {
    return text == null ? "NULL" : literal(text);
  }
}
