package io.civilizer.discovery.linkage;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.name.ColumnList;
import io.civilizer.core.text.Text;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.Origin;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds a table that another contains: a copy of it, old or dirty perhaps, or an extract. */
final class CopyFinder {
  /** A copy may be old or partial, so it needs only this share of its keys in the other table. */
  private static final double SHARED_KEYS = 0.5;

  /** The share of the wider table's columns that must correspond. */
  private static final double SHARED_COLUMNS = 0.6;

  /** The share of a column's values that must be in its counterpart. */
  private static final double SHARED_VALUES = 0.5;

  /** Columns of different names correspond only if their values nearly coincide. */
  private static final double SAME_VALUES = 0.9;

  private final OverlapMeasurer measurer;

  CopyFinder(OverlapMeasurer measurer) {
    this.measurer = measurer;
  }

  Optional<Edge> compare(List<ColumnNode> a, List<ColumnNode> b) {
    return measurer.between("copy", a.get(0).table.name(), b.get(0).table.name(), () -> find(a, b));
  }

  private Optional<Edge> find(List<ColumnNode> a, List<ColumnNode> b) {
    long more = rows(a) - rows(b);
    boolean firstIsLesser = more == 0 ? a.size() < b.size() : more < 0;
    List<ColumnNode> lesser = firstIsLesser ? a : b;
    List<ColumnNode> greater = firstIsLesser ? b : a;
    int needed = (int) Math.ceil(SHARED_COLUMNS * Math.max(a.size(), b.size()));
    Map<ColumnNode, ColumnNode> pairs = new LinkedHashMap<>();
    Set<ColumnNode> taken = new HashSet<>();
    double keyShare = 0;
    ColumnNode key = null;
    List<ColumnNode> content = new ArrayList<>();
    for (ColumnNode column : lesser) {
      for (ColumnNode other : greater) {
        double share = taken.contains(other) ? 0 : correspondence(column, other);
        if (share > 0) {
          pairs.put(column, other);
          taken.add(other);
          if (keyShare == 0 && column.isOwnKey() && other.canBeReferenced()) {
            keyShare = share;
            key = column;
          } else if (column.hasSketch()
              && !column.isSmallNumbers()
              && !isReferredToBy(column, other)) {
            content.add(column);
          }
          break;
        }
      }
    }
    String fact = Text.percent(keyShare) + " of its keys are there";
    boolean sharesContent = !content.isEmpty();
    boolean byKey =
        key != null
            && keyShare >= SHARED_KEYS
            && sharesContent
            && pairs.size() >= needed
            && (!key.isSmallNumbers() || namesTheSameRows(key, keyShare, content, pairs));
    if (!byKey) {
      // No key matched, or the table has only a few of the other's columns. It is then a copy only
      // if nearly all of its whole rows occur in the other table.
      keyShare =
          pairs.size() == lesser.size()
                  && pairs.size() > 1
                  && (sharesContent || pairs.size() == greater.size())
              ? measurer.probe(List.copyOf(pairs.keySet()), List.copyOf(pairs.values())).orElse(0)
              : 0;
      fact = Text.percent(keyShare) + " of its rows are there";
      if (keyShare < SAME_VALUES) {
        return Optional.empty();
      }
    }
    double sameRows = keyShare;
    if (keyShare == 1 && byKey) {
      // Each column may have the same set of values while the rows combine them differently, so
      // compare whole rows.
      sameRows = measurer.probe(List.copyOf(pairs.keySet()), List.copyOf(pairs.values())).orElse(0);
      fact += ", and " + Text.percent(sameRows) + " of its rows unchanged";
    }
    ColumnList from = end(pairs.keySet());
    ColumnList to = end(pairs.values());
    return Optional.of(
        new Edge(
            Edge.Relation.SUBSUMPTION,
            from,
            to,
            (keyShare + sameRows) / 2 * pairs.size() / lesser.size(),
            keyShare,
            sameRows,
            Origin.DISCOVERED,
            from.table()
                + " looks like a copy of "
                + to.table()
                + ": "
                + pairs.size()
                + " of its "
                + lesser.size()
                + " columns correspond, and "
                + fact
                + "."));
  }

  /**
   * Whether equal keys stand for the same rows in both tables. Any two serial keys share 1, 2, 3
   * and so on, so the pairs of the key and some content column must match too.
   */
  private boolean namesTheSameRows(
      ColumnNode key,
      double keyShare,
      List<ColumnNode> content,
      Map<ColumnNode, ColumnNode> pairs) {
    return content.stream()
        .map(column -> List.of(key, column))
        .anyMatch(
            columns ->
                measurer
                        .probe(
                            columns,
                            columns.stream()
                                .map(column -> requireNonNull(pairs.get(column)))
                                .toList())
                        .orElse(1)
                    >= SHARED_VALUES * keyShare);
  }

  /**
   * Whether {@code other} looks like a foreign key to {@code column}: it repeats its values, and
   * {@code column} is unique and has about as many distinct ones or more.
   */
  private static boolean isReferredToBy(ColumnNode column, ColumnNode other) {
    return column.canBeReferenced()
        && other.profile.uniqueness() < SHARED_VALUES
        && column.profile.distinctCount() >= SAME_VALUES * other.profile.distinctCount();
  }

  /**
   * The share of a column's values that {@code other} holds, or 0 if the two columns do not
   * correspond.
   */
  private double correspondence(ColumnNode column, ColumnNode other) {
    boolean sameName = column.terms.equals(other.terms);
    if (!column.hasSketch() || !other.hasSketch()) {
      return sameName ? 1 : 0;
    }
    ColumnProfile a = column.profile;
    ColumnProfile b = other.profile;
    boolean sameSize =
        a.distinctCount() > 1
            && Math.min(a.distinctCount(), b.distinctCount())
                >= SAME_VALUES * Math.max(a.distinctCount(), b.distinctCount());
    if (!sameName && !(sameSize && a.wholeNumbers() == null && b.wholeNumbers() == null)) {
      return 0;
    }
    double share = measurer.sketch(column).containmentIn(measurer.sketch(other));
    return share >= (sameName ? SHARED_VALUES : SAME_VALUES) ? share : 0;
  }

  /**
   * The size of a table: the distinct values of its own key if it has one, so that duplicate rows
   * do not count.
   */
  private static long rows(List<ColumnNode> table) {
    long keys = -1;
    for (ColumnNode column : table) {
      keys = column.isOwnKey() ? Math.max(keys, column.profile.distinctCount()) : keys;
    }
    return keys < 0 ? table.get(0).table.rowCount() : keys;
  }

  private static ColumnList end(Collection<ColumnNode> columns) {
    return new ColumnList(
        columns.iterator().next().name.table(),
        columns.stream().map(node -> node.profile.name()).toList());
  }
}
