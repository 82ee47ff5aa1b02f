package io.civilizer.cleaning.operator;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.civilizer.core.source.ReplacedRows;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.store.Json;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import io.civilizer.planner.operator.PatchOperator;
import io.civilizer.planner.operator.RuleConfig;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Applies fixed sets of patches, and rewrites, to its input. The last columns of the input may be
 * keys that were carried along for it, which it drops.
 */
public final class Clean extends SingleRel implements PatchOperator {
  /** They apply in the order of this list. */
  final List<ColumnCleaning> cleanings;

  /** The input's last columns, which are not in the output. */
  final int hidden;

  /**
   * The conditions above it for which {@link WidenFilterPastClean} has already put a filter below
   * it.
   */
  final Set<RexNode> widened;

  private final OptionalDouble expectedRows;

  /** What its patches make of a file's rows, for as long as it has them all. */
  private final Optional<ReplacedRows> replaced;

  private Clean(
      RelNode input,
      List<ColumnCleaning> cleanings,
      int hidden,
      Set<RexNode> widened,
      OptionalDouble expectedRows,
      Optional<ReplacedRows> replaced) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.cleanings = cleanings;
    this.hidden = hidden;
    this.widened = widened;
    this.expectedRows = expectedRows;
    this.replaced = replaced;
  }

  /**
   * Makes the operator.
   *
   * @param label what {@code EXPLAIN} calls the patches
   * @param key the positions of the columns that name a row; they are read before any is patched
   * @param patches of two for one cell, the later wins
   */
  public Clean(RelNode input, String label, List<Integer> key, List<Patch> patches) {
    this(
        input,
        patches.stream()
            .collect(groupingBy(Patch::column, TreeMap::new, Collectors.toList()))
            .entrySet()
            .stream()
            .map(
                column ->
                    new ColumnCleaning(
                        ColumnPatches.of(label, column.getValue()), key, column.getKey(), null))
            .toList(),
        0,
        Set.of(),
        OptionalDouble.empty(),
        Optional.empty());
  }

  /**
   * Makes the operator with patches for the given columns that are computed only when first needed.
   */
  public Clean(
      RelNode input,
      String label,
      List<Integer> key,
      Set<Integer> columns,
      Supplier<List<Patch>> patches) {
    this(
        input,
        deferred(label, key, columns, Suppliers.memoize(patches::get)),
        0,
        Set.of(),
        OptionalDouble.empty(),
        Optional.empty());
  }

  private static List<ColumnCleaning> deferred(
      String label, List<Integer> key, Set<Integer> columns, Supplier<List<Patch>> patches) {
    return columns.stream()
        .map(
            column ->
                new ColumnCleaning(
                    ColumnPatches.deferred(label, column, patches), key, column, null))
        .toList();
  }

  /**
   * The rows with the rewrites, in their order. If the rows are a {@code Clean}, the rewrites join
   * it: they see its patches, and name rows as its input has them.
   */
  public static RelNode rewriting(RelNode rows, String label, List<ColumnRewrite> rewrites) {
    if (rewrites.isEmpty()) {
      return rows;
    }
    List<ColumnCleaning> all = new ArrayList<>();
    for (ColumnRewrite each : rewrites) {
      List<Patch> spared =
          each.spared().stream().map(row -> new Patch(row, each.column(), null, null)).toList();
      all.add(
          new ColumnCleaning(
              ColumnPatches.of(label, spared),
              spared.isEmpty() ? List.of() : each.key(),
              each.column(),
              each.rewrite()));
    }
    if (rows instanceof Clean patched) {
      all.addAll(0, patched.cleanings);
      return new Clean(
          patched.getInput(),
          all,
          patched.hidden,
          Set.of(),
          OptionalDouble.empty(),
          patched.replaced);
    }
    return of(rows, all, 0);
  }

  /** The input, cleaned and without its hidden columns. */
  static RelNode of(RelNode input, List<ColumnCleaning> cleanings, int hidden) {
    if (!cleanings.isEmpty()) {
      return new Clean(
          input, cleanings, hidden, Set.of(), OptionalDouble.empty(), Optional.empty());
    }
    RelBuilder builder = RuleConfig.BUILDERS.create(input.getCluster(), null).push(input);
    return builder.project(builder.fields().subList(0, builder.fields().size() - hidden)).build();
  }

  /** The same operator, which knows that its patches give those rows. */
  public Clean giving(ReplacedRows rows) {
    return new Clean(input, cleanings, hidden, widened, expectedRows, Optional.of(rows));
  }

  Clean over(RelNode other, Set<RexNode> conditions) {
    return new Clean(other, cleanings, hidden, conditions, expectedRows, replaced);
  }

  Clean with(List<ColumnCleaning> others, OptionalDouble rows) {
    return new Clean(input, others, hidden, widened, rows, Optional.empty());
  }

  int width() {
    return input.getRowType().getFieldCount() - hidden;
  }

  ImmutableBitSet keys() {
    return ImmutableBitSet.of(
        cleanings.stream().flatMap(cleaning -> cleaning.key().stream()).toList());
  }

  /**
   * Whether it patches one of its own key columns. Its cleanings cannot then be moved apart until
   * {@link CopyKeyBelowClean} has copied the key.
   */
  boolean patchesItsKey() {
    return changed().intersects(keys());
  }

  @Override
  public ImmutableBitSet changed() {
    return ImmutableBitSet.of(cleanings.stream().map(ColumnCleaning::column).toList());
  }

  @Override
  public Optional<List<Object>> changedValues(int column) {
    List<Patch> patches = new ArrayList<>();
    for (ColumnCleaning cleaning : cleanings) {
      if (cleaning.column() == column) {
        Optional<List<Patch>> changes = cleaning.changes();
        if (changes.isEmpty()) {
          return Optional.empty();
        }
        patches.addAll(changes.get());
      }
    }
    return patches.stream().anyMatch(patch -> patch.oldValue() == null)
        ? Optional.empty()
        : Optional.of(
            patches.stream().map(patch -> requireNonNull(patch.oldValue())).distinct().toList());
  }

  @Override
  public ImmutableBitSet reads() {
    return cleanings.stream().map(ColumnCleaning::reads).reduce(keys(), ImmutableBitSet::union);
  }

  /** The columns from which its rewrites compute the given ones, and those themselves. */
  public ImmutableBitSet behind(ImmutableBitSet columns) {
    ImmutableBitSet read = columns;
    for (ColumnCleaning cleaning : Lists.reverse(cleanings)) {
      read = read.get(cleaning.column()) ? read.union(cleaning.reads()) : read;
    }
    return read;
  }

  @Override
  public RelNode keeping(ImmutableBitSet needed) {
    List<ColumnCleaning> kept = new ArrayList<>();
    ImmutableBitSet read = needed;
    for (ColumnCleaning cleaning : Lists.reverse(cleanings)) {
      if (read.get(cleaning.column())
          && (cleaning.isRewrite() || !cleaning.patches().list().isEmpty())) {
        kept.add(0, cleaning);
        read = read.union(cleaning.reads());
      }
    }
    return kept.isEmpty() ? of(input, kept, hidden) : with(kept, expectedRows);
  }

  @Override
  public RelNode lower(RelBuilder builder) {
    return PatchJoin.lower(this, JoinRelType.LEFT, builder);
  }

  @Override
  public Optional<RelNode> intoScan() {
    List<ColumnCleaning> rewrites = cleanings.stream().filter(ColumnCleaning::isRewrite).toList();
    // A rewrite names the rows that it spares by their unpatched values.
    return input instanceof SourceScan scan
            && rewrites.stream().allMatch(rewrite -> rewrite.key().isEmpty())
        ? replaced.map(rows -> of(scan.replacing(rows), rewrites, hidden))
        : Optional.empty();
  }

  @Override
  public RelNode lowerChanged(RelBuilder builder) {
    boolean isOneJoin =
        changed().cardinality() == cleanings.size()
            && cleanings.stream().noneMatch(ColumnCleaning::isRewrite)
            && cleanings.stream().map(ColumnCleaning::key).distinct().count() == 1;
    return PatchJoin.lower(this, isOneJoin ? JoinRelType.INNER : JoinRelType.LEFT, builder);
  }

  @Override
  public String fingerprint() {
    List<String> names = input.getRowType().getFieldNames();
    List<String> terms = new ArrayList<>();
    for (ColumnCleaning cleaning : cleanings) {
      terms.add(names.get(cleaning.column()));
      terms.add(Values.json(cleaning.key().stream().map(names::get).toList()));
      if (cleaning.rewrite() instanceof Rewrite.Lookup lookup) {
        lookup
            .entries()
            .forEach(
                entry -> terms.add(Values.json(Arrays.asList(entry.oldValue(), entry.newValue()))));
      } else if (cleaning.isRewrite()) {
        terms.add(
            cleaning.rewrite()
                + " of "
                + cleaning.reads().asList().stream().map(names::get).toList());
      }
      for (Patch patch : cleaning.patches().list()) {
        terms.add(Values.json(Arrays.asList(patch.key(), patch.oldValue(), patch.newValue())));
      }
    }
    return Json.hash(terms);
  }

  @Override
  public String describe() {
    return "Clean "
        + cleanings.stream()
            .collect(
                groupingBy(
                    cleaning -> cleaning.patches().label, LinkedHashMap::new, Collectors.toList()))
            .entrySet()
            .stream()
            .map(origin -> origin.getKey() + " " + describe(origin.getValue()))
            .collect(joining(", ", "by ", ""));
  }

  private String describe(List<ColumnCleaning> own) {
    List<String> columns =
        own.stream()
            .map(cleaning -> input.getRowType().getFieldNames().get(cleaning.column()))
            .distinct()
            .toList();
    return own.get(0).isRewrite()
        ? columns.toString()
        : columns
            + " ("
            + Text.count(
                own.stream().mapToLong(cleaning -> cleaning.patches().list().size()).sum(),
                "new value")
            + ")";
  }

  @Override
  public OptionalDouble expectedRows() {
    return expectedRows;
  }

  @Override
  protected RelDataType deriveRowType() {
    return hidden == 0
        ? input.getRowType()
        : getCluster()
            .getTypeFactory()
            .createStructType(input.getRowType().getFieldList().subList(0, width()));
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return over(sole(inputs), widened);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer)
        .item("cleanings", cleanings)
        .item("hidden", hidden)
        .item("widened", widened);
  }
}
