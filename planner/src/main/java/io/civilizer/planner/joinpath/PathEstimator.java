package io.civilizer.planner.joinpath;

import static java.util.stream.Collectors.toSet;

import io.civilizer.core.linkage.Edge;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.quality.Cleanliness;
import io.civilizer.planner.extension.Context;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates a path's size from its links' coverage and fan-out, and its cleanliness from its
 * columns'.
 */
final class PathEstimator {
  private final Context context;
  private final JoinRequest request;

  PathEstimator(Context context, JoinRequest request) {
    this.context = context;
    this.request = request;
  }

  /** Rows that only a duplicated key would add do not count. */
  double rows(JoinTree tree) {
    double rows = rowCount(tree.root());
    for (Edge link : tree.onward(tree.root(), null)) {
      double factor = factor(tree, tree.root(), link);
      rows *= request.keep().isPresent() ? factor + 1 - survival(tree, tree.root(), link) : factor;
    }
    return rows;
  }

  /** The rows that drop out because a reference of theirs, or one further on, finds no row. */
  double rowsLost(JoinTree tree) {
    return tree.tables().stream()
        .filter(
            table ->
                !request.keep().equals(Optional.of(table))
                    && tree.links().stream().noneMatch(link -> link.to().table().equals(table)))
        .mapToDouble(table -> rowCount(table) * (1 - resolved(tree, table)))
        .sum();
  }

  /** The mean share of the asked tables' rows that appear in the result. */
  double shareKept(JoinTree tree) {
    return request.askedTables().stream()
        .mapToDouble(table -> survivalBeyond(tree, table, null))
        .average()
        .orElse(1);
  }

  /** The tables through which two sets of rows that have nothing to do with each other multiply. */
  List<TableName> fanTraps(JoinTree tree) {
    List<TableName> traps = new ArrayList<>();
    for (TableName table : tree.tables()) {
      long children =
          tree.links().stream()
              .filter(link -> link.to().table().equals(table) && multiplies(tree, link))
              .count();
      traps.addAll(Collections.nCopies((int) Math.max(0, children - 1), table));
    }
    return traps;
  }

  /** A result cell is right if its own cell is, and every cell that the joins read. */
  double cleanliness(JoinTree tree) {
    Cleanliness known = context.cleanliness();
    Set<ColumnName> joined =
        tree.links().stream()
            .flatMap(link -> Stream.of(link.from(), link.to()))
            .flatMap(end -> end.columns().stream().map(end.table()::column))
            .collect(toSet());
    double joins = joined.stream().mapToDouble(known::of).sorted().reduce(1, (a, b) -> a * b);
    return joins
        * request.attributes().stream()
            .mapToDouble(
                attribute -> joined.contains(attribute.column()) ? 1 : known.of(attribute.column()))
            .average()
            .orElse(1);
  }

  double rowCount(TableName table) {
    return (double) profile(table).rowCount();
  }

  boolean isUnique(Edge.End end) {
    return profile(end.table()).isUnique(end.columns());
  }

  /** Whether a row at the link's target can meet several beyond it. */
  private boolean multiplies(JoinTree tree, Edge link) {
    return !isUnique(link.from())
        || tree.onward(link.from().table(), link).stream()
            .anyMatch(
                next -> next.to().table().equals(link.from().table()) && multiplies(tree, next));
  }

  /** The result rows that one row of the table makes over the link and all beyond it. */
  private double factor(JoinTree tree, TableName table, Edge link) {
    TableName next = link.across(table);
    double factor =
        link.from().table().equals(table)
            ? matched(link)
            : rowCount(next) * matched(link) / Math.max(1, rowCount(table));
    for (Edge beyond : tree.onward(next, link)) {
      factor *= factor(tree, next, beyond);
    }
    return factor;
  }

  /** The chance that a row of the table finds a partner over the link and all beyond it. */
  private double survival(JoinTree tree, TableName table, Edge link) {
    double beyond = survivalBeyond(tree, link.across(table), link);
    if (link.from().table().equals(table)) {
      return matched(link) * beyond;
    }
    double referenced =
        Math.max(1, Math.min(rowCount(table), link.exactCoverage() * distinct(link.from())));
    double fanOut = Math.max(1, rowCount(link.from().table()) * matched(link) / referenced);
    return referenced / Math.max(1, rowCount(table)) * (1 - Math.pow(1 - beyond, fanOut));
  }

  private double survivalBeyond(JoinTree tree, TableName table, @Nullable Edge arrival) {
    return tree.onward(table, arrival).stream()
        .mapToDouble(link -> survival(tree, table, link))
        .reduce(1, (a, b) -> a * b);
  }

  /** The share of the table's rows whose references all find their row. */
  private double resolved(JoinTree tree, TableName table) {
    return tree.onward(table, null).stream()
        .filter(link -> link.from().table().equals(table))
        .mapToDouble(link -> matched(link) * resolved(tree, link.to().table()))
        .reduce(1, (a, b) -> a * b);
  }

  /** The share of the referring rows that find their row. */
  private double matched(Edge link) {
    return link.exactCoverage()
        * (1 - columns(link.from()).mapToDouble(ColumnProfile::nullFraction).max().orElse(0));
  }

  private double distinct(Edge.End end) {
    return Math.min(
        rowCount(end.table()),
        columns(end)
            .mapToDouble(column -> (double) column.distinctCount())
            .reduce(1, (a, b) -> a * b));
  }

  private Stream<ColumnProfile> columns(Edge.End end) {
    return end.columns().stream().map(profile(end.table())::column);
  }

  private TableProfile profile(TableName table) {
    return context.index().profile(table, "find a join path");
  }
}
