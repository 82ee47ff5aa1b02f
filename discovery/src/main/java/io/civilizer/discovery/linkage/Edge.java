package io.civilizer.discovery.linkage;

import static java.util.stream.Collectors.toSet;

import io.civilizer.core.name.ColumnList;
import io.civilizer.core.name.TableName;
import io.civilizer.discovery.profile.Origin;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A link between the columns of two tables.
 *
 * @param coverage the share of the distinct values of {@code from} that {@code to} holds, each
 *     counted by its similarity to its best match
 * @param exactCoverage the share that a join finds there, which takes no near matches
 * @param evidence a sentence that tells a person why
 * @param matches how each pair of columns is compared
 */
public record Edge(
    Relation relation,
    ColumnList from,
    ColumnList to,
    double weight,
    double coverage,
    double exactCoverage,
    Origin origin,
    String evidence,
    List<ValueMatch> matches) {

  /** An edge whose values are compared as they are written. */
  public Edge(
      Relation relation,
      ColumnList from,
      ColumnList to,
      double weight,
      double coverage,
      double exactCoverage,
      Origin origin,
      String evidence) {
    this(
        relation,
        from,
        to,
        weight,
        coverage,
        exactCoverage,
        origin,
        evidence,
        Collections.nCopies(from.columns().size(), ValueMatch.EXACT));
  }

  /** What an edge says. */
  public enum Relation {
    /** Two columns have mostly the same values. */
    CONTENT_SIMILARITY,
    /** Two columns have mostly the same words in their names. */
    NAME_SIMILARITY,
    /** Two tables have mostly the same names of columns. */
    SCHEMA_SIMILARITY,
    /** Two tables have mostly the same kinds of columns, whatever their names. */
    STRUCTURE_SIMILARITY,
    /** The values of {@code from} lie in {@code to}, which is unique or nearly so. */
    INCLUSION,
    /**
     * Two tables have the same years, dates, countries or states, and neither refers to the other.
     */
    SHARED_COLUMNS,
    /** An inclusion that is a reference. */
    FOREIGN_KEY,
    /** One table is a copy of the other, or of part of it; the ends pair up their columns. */
    SUBSUMPTION,
    /** The rows of two tables are records of one entity. Only a join path has such an edge. */
    ENTITY;

    /** Whether the edge joins two tables of which neither refers to the other. */
    public boolean isMutual() {
      return this == SHARED_COLUMNS || this == ENTITY;
    }

    /** Whether only the names of the tables and their columns decide on such an edge. */
    public boolean isByNames() {
      return this == NAME_SIMILARITY || this == SCHEMA_SIMILARITY;
    }

    public boolean isBetweenTables() {
      return this == SCHEMA_SIMILARITY || this == STRUCTURE_SIMILARITY || this == SUBSUMPTION;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** An edge without a direction, and without coverage. */
  static Edge similarity(
      Relation relation, ColumnList a, ColumnList b, double weight, String evidence) {
    return new Edge(relation, a, b, weight, 0, 0, Origin.DISCOVERED, evidence);
  }

  /**
   * Whether the edge leads from {@code a} to {@code b} with the same pairs of columns. The order of
   * the pairs does not matter.
   */
  public boolean pairs(ColumnList a, ColumnList b) {
    return pairUp(a, b, from, to);
  }

  /**
   * Whether {@code a} to {@code b} makes the same pairs of columns as {@code from} to {@code to}.
   */
  public static boolean pairUp(ColumnList a, ColumnList b, ColumnList from, ColumnList to) {
    return a.table().equals(from.table())
        && b.table().equals(to.table())
        && columnPairs(a, b).equals(columnPairs(from, to));
  }

  private static Set<List<String>> columnPairs(ColumnList a, ColumnList b) {
    return IntStream.range(0, a.columns().size())
        .mapToObj(index -> List.of(a.columns().get(index), b.columns().get(index)))
        .collect(toSet());
  }

  /** How the pair of columns at that position is compared. */
  public ValueMatch match(int pair) {
    return matches.get(pair);
  }

  /** Whether every pair is compared as it is written. */
  public boolean isExact() {
    return matches.stream().allMatch(match -> match == ValueMatch.EXACT);
  }

  /** The same link compared in another way, by which a join finds that share. */
  public Edge matchedBy(List<ValueMatch> others, double found) {
    return new Edge(
        relation, from, to, weight, Math.max(coverage, found), found, origin, evidence, others);
  }

  /** The end at the given table. */
  public ColumnList at(TableName table) {
    return from.table().equals(table) ? from : to;
  }

  /** The table at the other end. */
  public TableName across(TableName table) {
    return from.table().equals(table) ? to.table() : from.table();
  }
}
