package io.civilizer.planner.session;

import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.index.IndexReport;
import io.civilizer.core.index.Indexer;
import io.civilizer.core.index.Workers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Cleanliness;
import io.civilizer.core.setting.Settings;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.store.DecisionStore;
import io.civilizer.core.store.IndexStore;
import io.civilizer.core.store.IndexWriter;
import io.civilizer.core.store.SuspectFiles;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Values;
import io.civilizer.core.workspace.Configuration;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.planner.estimate.Estimates;
import io.civilizer.planner.estimate.Statistics;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.Extension;
import io.civilizer.planner.extension.RuleConfig;
import io.civilizer.planner.joinpath.ExpandCompose;
import io.civilizer.planner.language.Placeholders;
import io.civilizer.planner.language.QueryCompiler;
import io.civilizer.planner.language.Vocabulary;
import io.civilizer.planner.parse.Parser;
import io.civilizer.planner.split.PlanSplitter;
import io.civilizer.planner.split.SubQueries;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/** The state of one statement, which its nested queries share. */
final class Execution implements Context, AutoCloseable {
  private final Federation federation;
  private final SessionOptions options;
  private final List<Extension> extensions;
  private final Vocabulary vocabulary;
  private final Cancellation cancellation;
  private final Catalog catalog;
  private final RelOptCluster cluster;
  private final Statistics statistics = new Statistics(this);
  private final Set<String> warnings = new LinkedHashSet<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final List<Runnable> closers = new CopyOnWriteArrayList<>();

  /** The statement itself, and each of its open cursors. */
  private final AtomicInteger holds = new AtomicInteger(1);

  private @Nullable IndexStore index;
  private @Nullable DecisionStore decisions;
  private @Nullable Cleanliness cleanliness;

  /** Takes over one hold on the federation. */
  Execution(
      Federation federation,
      SessionOptions options,
      List<Extension> extensions,
      Vocabulary vocabulary,
      Cancellation cancellation) {
    this.vocabulary = vocabulary;
    this.federation = federation;
    this.options = options;
    this.extensions = extensions;
    this.cancellation = cancellation;
    catalog = new Catalog(federation.sources, cancellation, warnings::add);
    cluster = QueryCompiler.newCluster(cancellation, this::estimates);
  }

  /** For one step of an index. It borrows all that it uses, and so is never closed. */
  private Execution(Execution parent, IndexStore building, Cancellation cancellation) {
    this.cancellation = cancellation;
    federation = parent.federation;
    options = parent.options;
    extensions = parent.extensions;
    vocabulary = parent.vocabulary;
    catalog = parent.catalog;
    cluster = QueryCompiler.newCluster(cancellation, this::estimates);
    index = building;
    decisions = parent.decisions();
  }

  @Override
  public Workspace workspace() {
    return federation.workspace;
  }

  @Override
  public Configuration configuration() {
    return federation.configuration;
  }

  @Override
  public Catalog catalog() {
    return catalog;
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
    schema.reading().ifPresent(reading -> warnings.addAll(reading.warnings()));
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
    RelNode plan = scan;
    if (options.repairs()) {
      for (Extension extension : extensions) {
        plan = extension.overlay(plan, scan.schema(), this);
      }
    }
    return plan;
  }

  @Override
  public RelNode plan(String query) {
    SqlNode statement = Parser.parse(query, configuration().settings());
    if (!statement.isA(SqlKind.QUERY) || !Placeholders.in(statement).isEmpty()) {
      throw new CivilizerException(
          SqlState.INVALID_ARGUMENT,
          "Cannot use " + Values.display(query) + " as a query. Give a SELECT, without any ?.");
    }
    QueryCompiler.Query compiled = new QueryCompiler(this, vocabulary).query(statement);
    RelNode plan = expand(compiled.plan().get());
    List<String> names = Column.names(compiled.columns());
    RelBuilder builder = builder().push(plan);
    return builder.project(builder.fields(), names, true).build();
  }

  @Override
  public RelNode expand(RelNode plan) {
    return PlanSplitter.expand(plan, List.of(new ExpandCompose(this)));
  }

  @Override
  public IndexStore index() {
    if (index == null) {
      index = IndexStore.snapshot(workspace(), configuration());
    }
    return index;
  }

  @Override
  public DecisionStore decisions() {
    if (decisions == null) {
      decisions = DecisionStore.snapshot(workspace());
    }
    return decisions;
  }

  @Override
  public Cleanliness cleanliness() {
    if (cleanliness == null) {
      cleanliness =
          extensions.stream()
              .flatMap(extension -> extension.cleanliness(this).stream())
              .findFirst()
              .orElseThrow();
    }
    return cleanliness;
  }

  @Override
  public void closeWithResult(Runnable close) {
    closers.add(close);
  }

  @Override
  public String user() {
    return options.user();
  }

  @Override
  public void warn(String warning) {
    warnings.add(warning);
  }

  @Override
  public void note(String note) {
    notes.add(note);
  }

  @Override
  public IndexReport refreshIndex(List<String> sources, Consumer<String> progress) {
    List<String> names =
        sources.isEmpty()
            ? catalog.sources().names()
            : sources.stream()
                .map(source -> configuration().source(source).name())
                .distinct()
                .toList();
    // A workspace of a newer format is refused here, before anything is written.
    DecisionStore decided = decisions();
    try (IndexWriter writer = IndexWriter.begin(workspace(), configuration())) {
      Settings settings = configuration().settings();
      Workers workers =
          new TimedWorkers(
              cancellation, settings, own -> new Execution(this, writer.index(), own), extensions);
      return new Indexer(this, workers, settings, writer, progress, cancellation)
          .run(names, decided, new SuspectFiles(workspace()));
    }
  }

  @Override
  public Cancellation cancellation() {
    return cancellation;
  }

  /** The cursor outlives this execution, and holds the federation until it is closed. */
  @Override
  public RowCursor run(RelNode logical) {
    RowCursor rows = open(split(logical, Optional.of(this::open)));
    Object[] first;
    try {
      // A store may start a stream long before it has a row. The wait belongs to the execution.
      first = rows.next();
    } catch (RuntimeException failure) {
      rows.close();
      throw failure;
    }
    federation.retain();
    holds.incrementAndGet();
    return new RowCursor() {
      private final AtomicBoolean open = new AtomicBoolean(true);
      private boolean started;

      @Override
      public Object @Nullable [] next() {
        cancellation.check();
        boolean isFirst = !started;
        started = true;
        return isFirst ? first : rows.next();
      }

      @Override
      public void close() {
        if (open.getAndSet(false)) {
          try {
            rows.close();
          } finally {
            release();
          }
        }
      }
    };
  }

  /**
   * The lines of {@code EXPLAIN}. With {@code analyze} it runs the query, and adds what it
   * measured.
   */
  List<String> explain(RelNode logical, boolean analyze) {
    Explanation explanation =
        analyze
            ? Explanation.measured(() -> split(logical, Optional.of(this::open)), this::open)
            : new Explanation(split(logical, Optional.empty()));
    List<String> lines = new ArrayList<>(notes);
    warnings.forEach(warning -> lines.add("Warning: " + warning));
    lines.addAll(explanation.lines());
    return lines;
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  @Override
  public void close() {
    try {
      if (index != null) {
        index.close();
      }
      if (decisions != null) {
        decisions.close();
      }
    } finally {
      release();
    }
  }

  private void release() {
    federation.release();
    if (holds.decrementAndGet() == 0) {
      closers.forEach(Runnable::run);
    }
  }

  private Estimates estimates() {
    return new Estimates(
        statistics,
        () ->
            extensions.stream()
                .flatMap(extension -> extension.cleanlinessHandler(this).stream())
                .findFirst());
  }

  /** Runs a plan whose leaves are fragments. */
  private RowCursor open(RelNode plan) {
    cancellation.check();
    return Explanation.wholeFragment(plan)
        .map(fragment -> fragment.reader().apply(cancellation))
        .orElseGet(
            () ->
                federation
                    .engine(options)
                    .run(
                        SubQueries.replaceOurs(plan, (node, ours) -> ours.lower(builder())),
                        cancellation));
  }

  private RelNode split(RelNode logical, Optional<Function<RelNode, RowCursor>> run) {
    return new PlanSplitter(
            catalog,
            List.of(new ExpandCompose(this)),
            options.placement() ? extensions : List.of(),
            options.pushdown())
        .split(logical, run);
  }
}
