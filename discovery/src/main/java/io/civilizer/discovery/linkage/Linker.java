package io.civilizer.discovery.linkage;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.setting.Settings;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.profile.ValueSketch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the edges between all indexed tables, from their profiles and sketches. */
public final class Linker {
  /** An inclusion of at most this weight is taken for a coincidence, and gets no edge. */
  private static final double ACCIDENT = 0.4;

  private static final int MOST_INCLUSIONS = 5;

  /**
   * Added to the log odds of a reference to a table that is a copy of another, so that the fuller
   * table is preferred as the target.
   */
  private static final double SUBSUMED = -1.5;

  private final Settings settings;
  private final Map<TableName, TableProfile> profiles;
  private final OverlapMeasurer measurer;
  private final SimilarityFinder similarities;
  private final Map<TableName, List<ColumnNode>> tables = new LinkedHashMap<>();
  private final Map<ColumnName, ColumnNode> nodes = new LinkedHashMap<>();

  /** A foreign key is an inclusion too, and is measured once for both. */
  private final Map<List<ColumnNode>, Matching> matchings = new HashMap<>();

  public Linker(
      Queries queries,
      Settings settings,
      Map<TableName, TableProfile> profiles,
      Function<ColumnName, Optional<ValueSketch>> sketches,
      MeasuredOverlaps measuredOverlaps) {
    this.settings = settings;
    this.profiles = profiles;
    measurer = new OverlapMeasurer(queries, sketches, measuredOverlaps);
    List<List<ColumnNode>> read =
        List.copyOf(profiles.values()).parallelStream()
            .map(table -> read(table, sketches))
            .toList();
    for (ColumnNode node : Iterables.concat(read)) {
      nodes.put(node.name, node);
      tables.computeIfAbsent(node.name.table(), name -> new ArrayList<>()).add(node);
    }
    similarities =
        new SimilarityFinder(tables, measurer, settings.share(Setting.SIMILARITY_THRESHOLD));
  }

  private List<ColumnNode> read(
      TableProfile table, Function<ColumnName, Optional<ValueSketch>> sketches) {
    TableTerms terms = TableTerms.of(table.name());
    List<ColumnNode> columns = new ArrayList<>();
    for (ColumnProfile column : table.columns()) {
      Optional<ValueSketch> sketch = sketches.apply(table.name().column(column.name()));
      ColumnNode node = new ColumnNode(table, terms, column, sketch);
      sketch.ifPresent(found -> measurer.remember(node, found));
      columns.add(node);
    }
    return columns;
  }

  /** Hands over the edges of the relations that are {@link Edge.Relation#isByNames by names}. */
  public void similarNames(Consumer<Edge> edges) {
    similarities.byNames(edges);
  }

  /** Hands over the other similarities. They are too many to be kept in the heap. */
  public void similarValues(Consumer<Edge> edges) {
    similarities.byValues(edges);
  }

  /** The edges that are no similarities. */
  public List<Edge> link(Cancellation cancellation) {
    List<ColumnNode> columns = nodes.values().stream().filter(ColumnNode::hasSketch).toList();
    List<ColumnNode> keys = columns.stream().filter(ColumnNode::canBeReferenced).toList();
    CandidateKeys candidates = new CandidateKeys(columns, keys, measurer);
    NameEvidence names = new NameEvidence(keys);

    List<Edge> edges =
        new ArrayList<>(subsumptions(similarities.relatedTables(), keys, candidates, cancellation));
    TableCopies copies = new TableCopies(edges);
    List<List<ReferenceEvidence>> references = new ArrayList<>();
    for (ColumnNode from : columns) {
      cancellation.check();
      List<ReferenceEvidence> own =
          candidates.keysFor(from).stream()
              .flatMap(to -> reference(from, to, names, copies).stream())
              .toList();
      if (!own.isEmpty()) {
        references.add(own);
      }
    }
    List<Edge> foreignKeys = declared(cancellation);
    Set<ColumnName> referring =
        foreignKeys.stream()
            .filter(edge -> edge.from().columns().size() == 1)
            .map(edge -> edge.from().table().column(edge.from().columns().get(0)))
            .collect(toSet());
    RivalTargets rivals =
        new RivalTargets(names, copies, referring, settings.share(Setting.INCLUSION_THRESHOLD));
    List<ReferenceEvidence> inclusions =
        ForeignKeyChooser.reweigh(rivals.settle(references)).stream()
            .flatMap(
                own ->
                    own.stream()
                        .filter(reference -> reference.weight() > ACCIDENT)
                        .limit(MOST_INCLUSIONS))
            .toList();
    new ForeignKeyChooser(foreignKeys, copies, settings.share(Setting.FOREIGN_KEY_THRESHOLD))
        .choose(
            inclusions.stream()
                .filter(
                    reference -> reference.share() >= settings.share(Setting.INCLUSION_THRESHOLD))
                .toList())
        .forEach(reference -> foreignKeys.add(edge(reference, Edge.Relation.FOREIGN_KEY)));
    List<Edge> compound =
        new CompoundReferences(nodes, measurer, names, foreignKeys).find(profiles.values(), copies);
    // Drop a single-column link that a compound link to the same table includes. Its target was
    // only nearly unique, and the compound key is the real one.
    Set<List<Object>> covered =
        compound.stream()
            .flatMap(
                edge ->
                    edge.from().columns().stream()
                        .map(
                            column ->
                                List.<Object>of(
                                    edge.from().table(), List.of(column), edge.to().table())))
            .collect(toSet());
    foreignKeys.removeIf(
        edge ->
            covered.contains(
                List.of(edge.from().table(), edge.from().columns(), edge.to().table())));
    foreignKeys.addAll(compound);

    edges.addAll(foreignKeys);
    inclusions.forEach(reference -> edges.add(edge(reference, Edge.Relation.INCLUSION)));
    Set<List<TableName>> linked =
        foreignKeys.stream()
            .map(edge -> List.of(edge.from().table(), edge.to().table()))
            .collect(toSet());
    edges.addAll(
        SharingTables.edges(
            columns,
            measurer,
            (a, b) ->
                copies.areCopies(a, b)
                    || linked.contains(List.of(a, b))
                    || linked.contains(List.of(b, a)),
            cancellation));

    return edges;
  }

  /**
   * Finds the tables that are copies of others. It compares only tables that look alike, or whose
   * keys have the same name.
   */
  private List<Edge> subsumptions(
      Set<List<TableName>> related,
      List<ColumnNode> keys,
      CandidateKeys candidates,
      Cancellation cancellation) {
    Set<List<TableName>> pairs = new LinkedHashSet<>(related);
    for (ColumnNode key : keys.stream().filter(key -> !key.isSmallNumbers()).toList()) {
      candidates.keysFor(key).stream()
          .filter(other -> !key.isInTableOf(other) && key.terms.equals(other.terms))
          .limit(MOST_INCLUSIONS)
          .forEach(
              other ->
                  pairs.add(
                      Stream.of(key, other).map(node -> node.name.table()).sorted().toList()));
    }
    CopyFinder finder = new CopyFinder(measurer);
    List<Edge> edges = new ArrayList<>();
    for (List<TableName> pair : pairs) {
      cancellation.check();
      finder
          .compare(requireNonNull(tables.get(pair.get(0))), requireNonNull(tables.get(pair.get(1))))
          .ifPresent(edges::add);
    }
    return edges;
  }

  private Optional<ReferenceEvidence> reference(
      ColumnNode from, ColumnNode to, NameEvidence names, TableCopies copies) {
    if (copies.areCopies(from.name.table(), to.name.table())
        || from.profile.type().isDateOrTimestamp() != to.profile.type().isDateOrTimestamp()
        || DimensionLists.isMerelyShared(List.of(from), List.of(to))) {
      return Optional.empty();
    }
    ReferenceEvidence atBest = ReferenceEvidence.of(from, to, new ValueOverlap(1, 1, 1, 0), names);
    if (atBest.logOdds() < Math.log(ACCIDENT / (1 - ACCIDENT)) - 1) {
      return Optional.empty();
    }
    ValueOverlap overlap = measurer.overlap(from, to, () -> atBest.weight() > ACCIDENT);
    ReferenceEvidence reference = atBest.measured(overlap);
    if (copies.isSubsumed(to.name.table())
        && overlap.coverage() > 0
        && reference.isNamed()
        && reference.share() < settings.share(Setting.INCLUSION_THRESHOLD)) {
      // The target is a partial copy, so it holds few of the referring values but can still be
      // joined. Keep the link, with log odds of at most 0.
      return Optional.of(reference.with(Math.min(0, atBest.logOdds()) - reference.logOdds()));
    }
    // In a copy of a whole database, the tables refer to each other and not to the original.
    boolean isLesser =
        copies.isSubsumed(to.name.table())
            && !(from.table.source().equals(to.table.source())
                && copies.areCopiedTogether(from.name.table(), to.name.table()));
    return Optional.of(reference.with(isLesser ? SUBSUMED : 0))
        .filter(found -> found.share() >= settings.share(Setting.INCLUSION_THRESHOLD));
  }

  private Edge edge(ReferenceEvidence reference, Edge.Relation relation) {
    return reference.edge(
        relation,
        matchings.computeIfAbsent(
            List.of(reference.from(), reference.to()),
            unused ->
                Matching.of(
                    List.of(reference.from()),
                    List.of(reference.to()),
                    reference.overlap(),
                    measurer)));
  }

  private List<Edge> declared(Cancellation cancellation) {
    DeclaredLinks links = new DeclaredLinks(nodes, measurer);
    List<Edge> edges = new ArrayList<>();
    for (TableProfile table : profiles.values()) {
      cancellation.check();
      table.references().forEach(reference -> links.edge(table, reference).ifPresent(edges::add));
    }
    return edges;
  }
}
