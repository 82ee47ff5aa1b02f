package io.civilizer.core.linkage;

import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.profile.Origin;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.profile.ValueSketch;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.workspace.Setting;
import io.civilizer.core.workspace.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.tools.RelBuilder;

/** Finds the edges between all indexed tables, from their profiles and sketches. */
public final class Linker {
  /** Sketches that share fewer comparable hashes than this leave the answer to a query. */
  private static final int ENOUGH_HASHES = 200;

  private final Queries queries;
  private final Settings settings;
  private final Map<TableName, TableProfile> profiles;
  private final List<SketchedColumn> columns = new ArrayList<>();

  public Linker(
      Queries queries,
      Settings settings,
      Map<TableName, TableProfile> profiles,
      Map<ColumnName, ValueSketch> sketches) {
    this.queries = queries;
    this.settings = settings;
    this.profiles = profiles;
    for (TableProfile table : profiles.values()) {
      for (ColumnProfile column : table.columns()) {
        ValueSketch sketch = sketches.get(table.name().column(column.name()));
        if (sketch != null) {
          columns.add(new SketchedColumn(table, column, sketch));
        }
      }
    }
  }

  public List<Edge> link() {
    List<Edge> edges = new ArrayList<>(CopyFinder.find(columns));
    Copies copies = new Copies(edges);
    List<Edge> declared = declared();
    edges.addAll(declared);
    Set<ColumnName> settled =
        declared.stream()
            .flatMap(edge -> edge.from().columns().stream().map(edge.from().table()::column))
            .collect(Collectors.toCollection(HashSet::new));

    List<SketchedColumn> keys = columns.stream().filter(SketchedColumn::canBeReferenced).toList();
    List<Weighed> candidates = new ArrayList<>();
    for (SketchedColumn from : columns) {
      keys.stream()
          .filter(
              to ->
                  !to.name().equals(from.name())
                      && !copies.areCopies(from.table().name(), to.table().name()))
          .flatMap(to -> inclusion(from, to, copies).stream())
          .map(inclusion -> new Weighed(inclusion, inclusion.weight()))
          .filter(candidate -> candidate.weight() > Inclusion.ACCIDENT)
          .forEach(candidates::add);
    }
    // Heaviest first; between equals, the fuller table is the one that is referred to.
    candidates.sort(
        Comparator.comparingDouble((Weighed candidate) -> -candidate.weight())
            .thenComparing(
                candidate -> copies.isSubsumed(candidate.inclusion().to().table().name()))
            .thenComparing(candidate -> -candidate.inclusion().to().profile().distinctCount()));

    Map<ColumnName, ColumnName> references = new HashMap<>();
    Set<List<TableName>> linked =
        declared.stream()
            .map(edge -> List.of(edge.from().table(), edge.to().table()))
            .collect(Collectors.toCollection(HashSet::new));
    for (Weighed candidate : candidates) {
      Inclusion inclusion = candidate.inclusion();
      ColumnName from = inclusion.from().name();
      edges.add(candidate.edge(Edge.Relation.INCLUSION));
      List<TableName> tables = List.of(from.table(), inclusion.to().name().table());
      if (linked.contains(tables) && inclusion.mayBeCopiedAttribute()) {
        continue;
      }
      if (candidate.weight() >= settings.share(Setting.FOREIGN_KEY_THRESHOLD)
          && inclusion.coverage() >= settings.share(Setting.INCLUSION_THRESHOLD)
          && !leadsTo(inclusion.to().name(), from, references)
          && settled.add(from)) {
        references.put(from, inclusion.to().name());
        linked.add(tables);
        edges.add(candidate.edge(Edge.Relation.FOREIGN_KEY));
      }
    }
    return edges;
  }

  private record Weighed(Inclusion inclusion, double weight) {
    Edge edge(Edge.Relation relation) {
      return new Edge(
          relation,
          Edge.End.of(inclusion.from().name()),
          Edge.End.of(inclusion.to().name()),
          weight,
          inclusion.coverage(),
          Origin.DISCOVERED,
          inclusion.evidence());
    }
  }

  /**
   * Whether following references from a column ends at another, so that one more would be a cycle.
   */
  private static boolean leadsTo(
      ColumnName start, ColumnName end, Map<ColumnName, ColumnName> references) {
    for (ColumnName column = start; column != null; column = references.get(column)) {
      if (column.equals(end)) {
        return true;
      }
    }
    return false;
  }

  private List<Edge> declared() {
    List<Edge> edges = new ArrayList<>();
    for (TableProfile table : profiles.values()) {
      for (TableSchema.Reference reference : table.references()) {
        TableProfile target = profiles.get(reference.target());
        if (target != null && reference.targetColumns().stream().allMatch(target::hasColumn)) {
          edges.add(
              new Edge(
                  Edge.Relation.FOREIGN_KEY,
                  new Edge.End(table.name(), reference.columns()),
                  new Edge.End(target.name(), reference.targetColumns()),
                  1,
                  1,
                  Origin.DECLARED,
                  "Declared in source " + table.source() + "."));
        }
      }
    }
    return edges;
  }

  private Optional<Inclusion> inclusion(SketchedColumn from, SketchedColumn to, Copies copies) {
    // A partial copy holds few of the values that refer to its table, and is still a way to join.
    double least =
        copies.isSubsumed(to.table().name())
            ? Double.MIN_VALUE
            : settings.share(Setting.INCLUSION_THRESHOLD);
    if (to.profile().distinctCount() < least * from.profile().distinctCount()
        || new Inclusion(from, to, 1).weight() <= Inclusion.ACCIDENT) {
      return Optional.empty();
    }
    ValueSketch.Containment sketched = from.sketch().containmentIn(to.sketch());
    double coverage = sketched.share();
    if (!sketched.exact()
        && sketched.compared() < ENOUGH_HASHES
        && (sketched.compared() == 0 || coverage > 0)) {
      coverage = probe(from, to).orElse(coverage);
    }
    return coverage >= least ? Optional.of(new Inclusion(from, to, coverage)) : Optional.empty();
  }

  /** The coverage by a semi-join; empty if a source does not answer. */
  private OptionalDouble probe(SketchedColumn from, SketchedColumn to) {
    try {
      RelBuilder plan = queries.from(from.table().name());
      plan.project(plan.field(from.profile().name())).distinct();
      plan.push(queries.repaired(queries.scan(to.table().name())));
      plan.semiJoin(
          Joins.equal(
              plan.getRexBuilder(), plan.field(2, 0, 0), plan.field(2, 1, to.profile().name())));
      long found =
          (Long)
              queries.run(plan.aggregate(plan.groupKey(), plan.count()).build()).toList().get(0)[0];
      return OptionalDouble.of(Math.min(1, (double) found / from.profile().distinctCount()));
    } catch (CivilizerException failure) {
      if (failure.state() == SqlState.CANCELLED || failure.state() == SqlState.INTERNAL) {
        throw failure;
      }
      return OptionalDouble.empty();
    }
  }
}
