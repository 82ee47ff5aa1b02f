package io.civilizer.discovery.profile;

import java.util.List;

/** What holds between the columns of a table's sample. */
public record ColumnRegularities(
    List<Dependency> dependencies, List<Correlation> correlations, List<Rule> rules) {
  static final ColumnRegularities NONE = new ColumnRegularities(List.of(), List.of(), List.of());

  /**
   * Two columns that vary together.
   *
   * @param coefficient Pearson's for numbers, from -1 to 1; else Cramér's V
   * @param strength from 0 to 1; for numbers it also counts a relation that only keeps the order
   */
  public record Correlation(String a, String b, double coefficient, double strength) {}

  /** Rows with the antecedent, such as {@code city = 'Oslo'}, mostly have the consequent. */
  public record Rule(String antecedent, String consequent, double support, double confidence) {}
}
