package io.civilizer.core.linkage;

import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.profile.Origin;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds tables that are copies of each other: one key, and mostly the same columns and values. */
final class CopyFinder {
  /** A copy may be old or partial, so it needs only this share of its keys in the other table. */
  private static final double SHARED_KEYS = 0.5;

  /** The share of the wider table's columns that must correspond. */
  private static final double SHARED_COLUMNS = 0.6;

  /** The share of a column's values that must be in its counterpart. */
  private static final double SHARED_VALUES = 0.5;

  /** Columns of different names correspond only if their values nearly coincide. */
  private static final double SAME_VALUES = 0.9;

  private CopyFinder() {}

  static List<Edge> find(List<SketchedColumn> columns) {
    Map<TableName, List<SketchedColumn>> byTable =
        columns.stream()
            .collect(
                Collectors.groupingBy(
                    column -> column.table().name(), TreeMap::new, Collectors.toList()));
    List<List<SketchedColumn>> tables = List.copyOf(byTable.values());
    List<Edge> edges = new ArrayList<>();
    for (int first = 0; first < tables.size(); first++) {
      for (int second = first + 1; second < tables.size(); second++) {
        List<SketchedColumn> a = tables.get(first);
        List<SketchedColumn> b = tables.get(second);
        (distinctRows(a) < distinctRows(b) ? compare(a, b) : compare(b, a)).ifPresent(edges::add);
      }
    }
    return edges;
  }

  private static long distinctRows(List<SketchedColumn> table) {
    return table.stream()
        .filter(SketchedColumn::isOwnKey)
        .mapToLong(column -> column.profile().distinctCount())
        .max()
        .orElse(0);
  }

  private static Optional<Edge> compare(List<SketchedColumn> lesser, List<SketchedColumn> greater) {
    TableProfile from = lesser.get(0).table();
    TableProfile to = greater.get(0).table();
    int needed =
        (int) Math.ceil(SHARED_COLUMNS * Math.max(from.columns().size(), to.columns().size()));
    if (Math.min(from.columns().size(), to.columns().size()) < needed) {
      return Optional.empty();
    }
    Map<String, String> pairs = new LinkedHashMap<>();
    double keyShare = 0;
    boolean sharesContent = false;
    for (ColumnProfile column : from.columns()) {
      for (ColumnProfile other : to.columns()) {
        if (pairs.containsKey(column.name()) || pairs.containsValue(other.name())) {
          continue;
        }
        Optional<SketchedColumn> left = sketched(lesser, column);
        Optional<SketchedColumn> right = sketched(greater, other);
        boolean sameName = NameEvidence.isSame(column.name(), other.name());
        if (left.isEmpty() || right.isEmpty()) {
          if (sameName) {
            pairs.put(column.name(), other.name());
          }
        } else if (sameName
            || (column.wholeNumbers() == null
                && other.wholeNumbers() == null
                && isSimilarSize(column, other))) {
          double share = left.get().sketch().containmentIn(right.get().sketch()).share();
          if (share >= (sameName ? SHARED_VALUES : SAME_VALUES)) {
            pairs.put(column.name(), other.name());
            if (keyShare == 0 && left.get().isOwnKey() && right.get().canBeReferenced()) {
              keyShare = share;
            } else {
              sharesContent = true;
            }
          }
        }
      }
    }
    if (keyShare < SHARED_KEYS || !sharesContent || pairs.size() < needed) {
      return Optional.empty();
    }
    return Optional.of(
        new Edge(
            Edge.Relation.SUBSUMPTION,
            new Edge.End(from.name(), List.copyOf(pairs.keySet())),
            new Edge.End(to.name(), List.copyOf(pairs.values())),
            keyShare * pairs.size() / from.columns().size(),
            keyShare,
            Origin.DISCOVERED,
            from.name()
                + " looks like a copy of "
                + to.name()
                + ": "
                + pairs.size()
                + " of its "
                + from.columns().size()
                + " columns correspond, and "
                + Text.percent(keyShare)
                + " of its keys are there."));
  }

  private static boolean isSimilarSize(ColumnProfile a, ColumnProfile b) {
    return a.distinctCount() > 1
        && a.distinctCount() >= SAME_VALUES * b.distinctCount()
        && b.distinctCount() >= SAME_VALUES * a.distinctCount();
  }

  private static Optional<SketchedColumn> sketched(
      List<SketchedColumn> table, ColumnProfile column) {
    return table.stream()
        .filter(candidate -> candidate.profile().name().equals(column.name()))
        .findFirst();
  }
}
