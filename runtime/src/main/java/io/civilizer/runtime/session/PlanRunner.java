package io.civilizer.runtime.session;

import com.google.common.collect.Lists;
import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.cleaning.keyed.PushIntoKeyedRows;
import io.civilizer.cleaning.lineage.LineageTracer;
import io.civilizer.cleaning.lineage.SampledCleanliness;
import io.civilizer.cleaning.operator.CleanPlacement;
import io.civilizer.cleaning.quality.TableQuality;
import io.civilizer.cleaning.repair.RepairPatches;
import io.civilizer.cleaning.repair.RuleWidening;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.engine.Engine;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableSchema;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.estimate.PlanEstimates;
import io.civilizer.planner.estimate.TableStatistics;
import io.civilizer.planner.joinpath.ExpandCompose;
import io.civilizer.planner.language.QueryCompiler;
import io.civilizer.planner.operator.RuleConfig;
import io.civilizer.planner.split.PlanSplitter;
import io.civilizer.planner.split.RowReplacement;
import io.civilizer.planner.split.SubQueries;
import io.civilizer.runtime.view.ViewScan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelBuilder;

/**
 * Builds and runs the plans of one statement, or of one step of an index. It has the tables as that
 * work sees them, with their repairs and their errors.
 */
final class PlanRunner implements Queries {
  final Repairs repairs;
  final TableQuality quality;
  final LineageTracer lineage;

  private final Federation federation;
  private final SessionOptions options;
  private final Remarks remarks;
  private final Cancellation cancellation;
  private final Catalog catalog;
  private final TableStatistics statistics;
  private final RelOptCluster cluster;
  private boolean isForIndex;

  /** {@code sources} describes the tables as they are stored. */
  PlanRunner(
      Federation federation,
      SessionOptions options,
      Catalog sources,
      WorkspaceSnapshot snapshot,
      Remarks remarks,
      Cancellation cancellation) {
    this.federation = federation;
    this.options = options;
    this.remarks = remarks;
    this.cancellation = cancellation;
    catalog = sources.describedBy(this::seen);
    statistics = new TableStatistics(snapshot);
    repairs = new Repairs(this, snapshot, new RuleWidening(this, snapshot));
    quality = new TableQuality(this, snapshot, repairs, remarks);
    lineage = new LineageTracer(this, snapshot, remarks);
    SampledCleanliness cleanliness = new SampledCleanliness(lineage, snapshot, quality);
    cluster =
        QueryCompiler.newCluster(cancellation, () -> new PlanEstimates(statistics, cleanliness));
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Cancellation cancellation() {
    return cancellation;
  }

  @Override
  public RelOptCluster cluster() {
    return cluster;
  }

  @Override
  public RelBuilder builder() {
    return RuleConfig.BUILDERS.create(cluster, null);
  }

  @Override
  public SourceScan scan(TableName table) {
    TableSchema schema = catalog.describe(table);
    schema.reading().ifPresent(reading -> reading.warnings().forEach(remarks::warn));
    return new SourceScan(
        cluster,
        schema,
        column ->
            statistics.profile(table).filter(known -> known.hasColumn(column)).stream()
                .mapToLong(known -> known.column(column).distinctCount())
                .findFirst());
  }

  @Override
  public RelNode repaired(SourceScan scan) {
    if (!options.repairs()) {
      return scan;
    }
    return isForIndex
        ? RepairPatches.applyWorking(scan, scan.schema(), repairs, remarks)
        : RepairPatches.applyTo(scan, scan.schema(), repairs, remarks);
  }

  /** From now on it leaves out a broken rule, which must not keep its table out of the index. */
  PlanRunner forIndex() {
    isForIndex = true;
    return this;
  }

  /** The cursor outlives the statement, and holds the federation until it is closed. */
  @Override
  public RowCursor run(RelNode logical) {
    RowCursor rows =
        new HeldCursor(
            start(logical, plan -> open(plan.get()), RowCursor::close),
            cancellation,
            federation::release);
    federation.retain();
    return rows;
  }

  @Override
  public long write(RelNode logical, Path file) {
    List<String> names = logical.getRowType().getFieldNames();
    return start(
        logical,
        plan -> engine().writeParquet(lower(plan.get()), names, file, cancellation),
        unused -> {});
  }

  /** The lines of {@code EXPLAIN}. With {@code analyze} it runs the query, and measures it. */
  List<String> explain(RelNode logical, boolean analyze) {
    Explanation explanation =
        analyze
            ? start(logical, plan -> Explanation.measured(plan, this::open), unused -> {})
            : new Explanation(split(firstTry(expand(logical, Optional.empty())), Optional.empty()));
    List<String> lines = new ArrayList<>(remarks.notes());
    remarks.warnings().forEach(warning -> lines.add("Warning: " + warning));
    lines.addAll(explanation.lines());
    return lines;
  }

  Engine engine() {
    return federation.engine(options);
  }

  private TableSchema seen(TableName table) {
    return options.repairs() ? repairs.of(table).widened() : catalog.stored(table);
  }

  /**
   * Does the work with the plan's {@link RowReplacement}, and again without if that went wrong.
   *
   * @param work is given what splits the plan, and goes at least as far as the first row
   */
  private <T> T start(RelNode logical, Function<Supplier<RelNode>, T> work, Consumer<T> discard) {
    Optional<Function<RelNode, RowCursor>> run = Optional.of(this::open);
    RelNode plan = expand(logical, run);
    RowReplacement replacement = replacement(plan).orElse(null);
    if (replacement != null) {
      try {
        T started = work.apply(() -> split(replacement.plan(), run));
        boolean isRight = false;
        try {
          isRight = replacement.isCurrent();
        } finally {
          if (!isRight) {
            discard.accept(started);
          }
        }
        if (isRight) {
          return started;
        }
      } catch (CivilizerException failure) {
        // Only these may be due to a value that has been repaired.
        if (!failure.state().code().startsWith("22")
            && failure.state() != SqlState.LIMIT_EXCEEDED) {
          throw failure;
        }
      }
    }
    return work.apply(() -> split(plan, run));
  }

  private RelNode firstTry(RelNode plan) {
    return replacement(plan).map(RowReplacement::plan).orElse(plan);
  }

  /** A cluster's engine has no cheap numbers for a file's rows. */
  private Optional<RowReplacement> replacement(RelNode plan) {
    return Optional.of(plan)
        .filter(unused -> options.placement())
        .flatMap(placed -> RowReplacement.in(placed, catalog))
        .filter(unused -> federation.isEmbedded(options));
  }

  private RelNode expand(RelNode logical, Optional<Function<RelNode, RowCursor>> run) {
    RelNode plan = new PushIntoKeyedRows(this::builder, rows -> asFragment(rows, run)).in(logical);
    return ViewScan.lowerAll(ExpandCompose.in(plan));
  }

  private RelNode split(RelNode plan, Optional<Function<RelNode, RowCursor>> run) {
    return new PlanSplitter(
            catalog,
            options.placement() ? Optional.of(CleanPlacement.BY_COST) : Optional.empty(),
            options.pushdown())
        .embedded(() -> federation.isEmbedded(options))
        .split(plan, run);
  }

  /** Does all the planning now, since another thread may read the fragment. */
  private Fragment.Rows asFragment(RelNode logical, Optional<Function<RelNode, RowCursor>> run) {
    RelNode plan = split(expand(logical, run), run);
    return Explanation.wholeFragment(plan)
        .orElseGet(
            () -> {
              RelNode lowered = lower(plan);
              return new Fragment.Rows(
                  run.isPresent()
                      ? "a query"
                      : String.join(
                          " / ", Lists.transform(new Explanation(plan).lines(), String::strip)),
                  cluster.getMetadataQuery().getRowCount(plan),
                  stop -> engine().run(lowered, stop));
            });
  }

  /** Runs a plan whose leaves are fragments. */
  private RowCursor open(RelNode plan) {
    cancellation.check();
    return Explanation.wholeFragment(plan)
        .map(fragment -> fragment.reader().apply(cancellation))
        .orElseGet(() -> engine().run(lower(plan), cancellation));
  }

  private RelNode lower(RelNode plan) {
    return SubQueries.replaceOurs(plan, (node, ours) -> ours.lower(builder()));
  }
}
