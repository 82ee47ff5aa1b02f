package io.civilizer.runtime.session;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import io.civilizer.cleaning.budget.CleaningPlanFunction;
import io.civilizer.cleaning.check.CheckChanges;
import io.civilizer.cleaning.check.CheckHistory;
import io.civilizer.cleaning.check.CheckRoutines;
import io.civilizer.cleaning.check.CheckedTables;
import io.civilizer.cleaning.clean.CleanFunction;
import io.civilizer.cleaning.duplicate.DuplicatesFunction;
import io.civilizer.cleaning.entity.ClusterFunctions;
import io.civilizer.cleaning.entity.ClusterProcedures;
import io.civilizer.cleaning.entity.Entities;
import io.civilizer.cleaning.entity.EntityJoins;
import io.civilizer.cleaning.entity.EntityProcedures;
import io.civilizer.cleaning.entity.EntityTables;
import io.civilizer.cleaning.group.ErrorGroupsFunction;
import io.civilizer.cleaning.group.GroupRoutines;
import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.cleaning.keyed.KeyedRowFunctions;
import io.civilizer.cleaning.lineage.CellLineageFunction;
import io.civilizer.cleaning.lineage.CleanlinessFunction;
import io.civilizer.cleaning.lineage.LineageTracer;
import io.civilizer.cleaning.pair.MatchFunctions;
import io.civilizer.cleaning.pair.PairAnswers;
import io.civilizer.cleaning.pair.PairRoutines;
import io.civilizer.cleaning.pair.RecordLoader;
import io.civilizer.cleaning.quality.QualityFunctions;
import io.civilizer.cleaning.quality.TableQuality;
import io.civilizer.cleaning.repair.BulkRepairs;
import io.civilizer.cleaning.repair.DependencyProcedures;
import io.civilizer.cleaning.repair.RepairProcedures;
import io.civilizer.cleaning.repair.RuleProcedures;
import io.civilizer.cleaning.repair.RuleSuggestions;
import io.civilizer.cleaning.repair.WriteBack;
import io.civilizer.cleaning.spelling.SpellingsFunction;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.decision.DecisionStore;
import io.civilizer.core.decision.View;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.name.TableName;
import io.civilizer.core.workspace.Rights;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.joinpath.JoinFunctions;
import io.civilizer.planner.language.BuiltIns;
import io.civilizer.planner.language.SqlCompiler;
import io.civilizer.planner.provenance.ViewProvenance;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.Procedure;
import io.civilizer.planner.routine.RowFunction;
import io.civilizer.planner.routine.TableFunction;
import io.civilizer.runtime.catalog.InformationSchema;
import io.civilizer.runtime.catalog.PgCatalog;
import io.civilizer.runtime.catalog.PgObjects;
import io.civilizer.runtime.catalog.SessionFacts;
import io.civilizer.runtime.export.FileExport;
import io.civilizer.runtime.folder.DecisionFolder;
import io.civilizer.runtime.folder.DecisionScope;
import io.civilizer.runtime.linkage.AttentionFunction;
import io.civilizer.runtime.linkage.ColumnSearchFunctions;
import io.civilizer.runtime.linkage.DecisionTables;
import io.civilizer.runtime.linkage.EdgeTables;
import io.civilizer.runtime.linkage.FileTables;
import io.civilizer.runtime.linkage.LineageTable;
import io.civilizer.runtime.linkage.LinkProcedures;
import io.civilizer.runtime.linkage.LinkageSchema;
import io.civilizer.runtime.linkage.LoadRoutines;
import io.civilizer.runtime.linkage.RuleTable;
import io.civilizer.runtime.linkage.TableSearchFunctions;
import io.civilizer.runtime.linkage.ViewArguments;
import io.civilizer.runtime.linkage.ViewTable;
import io.civilizer.runtime.metadata.JdbcMetadata;
import io.civilizer.runtime.metadata.ProfileComments;
import io.civilizer.runtime.metadata.TableInventory;
import io.civilizer.runtime.metadata.TableSummaries;
import io.civilizer.runtime.view.MaterializedViews;
import io.civilizer.runtime.view.ViewChanges;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The wiring of one statement: it makes each part, and hands it the others that it needs. No part
 * knows this class. Every table function, procedure and built-in table is listed here.
 */
final class Execution implements AutoCloseable {
  final Remarks remarks;
  final WorkspaceSnapshot snapshot;
  final PlanRunner queries;
  final SqlCompiler compiler;
  final MaterializedViews materialized;
  final Entities entities;

  private final Federation federation;
  private final SessionOptions options;
  private final Set<TableName> beingChecked = new HashSet<>();
  private final Supplier<BuiltIns> builtIns = Suppliers.memoize(this::newBuiltIns);

  /** Takes over one hold on the federation. */
  Execution(
      Federation federation, SessionOptions options, Remarks remarks, Cancellation cancellation) {
    this.options = options;
    this.remarks = remarks;
    this.federation = federation;
    Rights rights = options.rights();
    Catalog sources =
        new Catalog(federation.sources.limitedTo(rights), cancellation, remarks::warn);
    snapshot =
        new WorkspaceSnapshot(
            federation.workspace.limitedTo(rights, sources::owns).watchedBy(remarks::acted),
            federation.configuration.limitedTo(rights),
            federation.decisions::snapshot);
    queries = new PlanRunner(federation, options, sources, snapshot, remarks, cancellation);
    entities =
        new Entities(
            queries, snapshot, queries.repairs, queries.quality, remarks, options.repairs());
    compiler = new SqlCompiler(queries, snapshot, options.zone().id(), builtIns, this::storedRows);
    compiler.views().searchFirst(options.searchPath());
    materialized =
        new MaterializedViews(compiler.views(), options.repairs(), queries, snapshot, remarks);
  }

  ViewChanges viewChanges() {
    return new ViewChanges(
        compiler.views(), materialized, snapshot.workspace(), remarks, options.user());
  }

  FileExport export(Function<String, FileExport.Query> compile) {
    return new FileExport(
        queries, snapshot, queries.repairs, remarks, options.repairs(), compile, queries::engine);
  }

  /** Only for a user who reads every source. */
  DecisionFolder decisionFolder() {
    return new DecisionFolder(
        federation.workspace, options.user(), decisionScope(), this::withUncommitted);
  }

  private void withUncommitted(DecisionStore writing, Consumer<DecisionScope> work) {
    try (Execution execution =
        new Execution(federation.retain(), options, new Remarks(), new Cancellation())) {
      execution.snapshot.readUncommitted(writing);
      work.accept(execution.decisionScope());
    }
  }

  private DecisionScope decisionScope() {
    return new DecisionScope(
        queries.catalog(),
        compiler.views(),
        snapshot.configuration().settings(),
        checkChanges(),
        queries.repairs,
        entityProcedures());
  }

  CheckChanges checkChanges() {
    return new CheckChanges(
        new CheckedTables(queries, snapshot, compiler, beingChecked), options.user());
  }

  EntityTables entityTables() {
    return new EntityTables(entities);
  }

  KeptPlans.Key keyOf(String sql) {
    return new KeptPlans.Key(sql, options);
  }

  KeptPlans plans() {
    return federation.plans;
  }

  IndexRun indexRun() {
    return new IndexRun(federation, options, remarks, queries.cancellation());
  }

  @Override
  public void close() {
    try {
      snapshot.close();
    } finally {
      federation.release();
    }
  }

  private Optional<Arguments.Relation> storedRows(View view) {
    return materialized.rows(view);
  }

  private BuiltIns newBuiltIns() {
    ViewProvenance provenance = new ViewProvenance(compiler, snapshot, queries.catalog());
    TableInventory inventory =
        new TableInventory(queries, snapshot, compiler.views(), builtIns, federation.catalogMemory);
    PgObjects pgObjects =
        new PgObjects(
            inventory.inBulk(),
            new ProfileComments(inventory, snapshot, queries.quality, remarks),
            options.user());
    ViewArguments viewArguments = new ViewArguments(provenance);
    Map<String, Supplier<List<RowFunction>>> schemas =
        Map.of(
            BuiltIns.LINKAGE,
            Suppliers.memoize(() -> linkageTables(provenance)),
            BuiltIns.INFORMATION_SCHEMA,
            Suppliers.memoize(() -> new InformationSchema(inventory).tables()),
            BuiltIns.PG_CATALOG,
            Suppliers.memoize(
                () -> new PgCatalog(pgObjects, options.client().settings()).tables()));
    return new BuiltIns(
        functions(provenance, inventory).stream().map(viewArguments::around).toList(),
        procedures(provenance).stream().map(viewArguments::around).toList(),
        Maps.transformValues(schemas, Supplier::get),
        Optional.of(entityTables()),
        new SessionFacts(pgObjects, options.client()));
  }

  private List<TableFunction> functions(ViewProvenance provenance, TableInventory inventory) {
    Repairs repairs = queries.repairs;
    TableQuality quality = queries.quality;
    LineageTracer lineage = queries.lineage;
    return ImmutableList.<TableFunction>builder()
        .addAll(new ColumnSearchFunctions(queries, snapshot, provenance).all())
        .addAll(new TableSearchFunctions(snapshot, queries.catalog(), provenance).all())
        .addAll(
            new JoinFunctions(queries, snapshot, quality, new EntityJoins(entities), remarks).all())
        .add(
            new AttentionFunction(
                    sql -> queries.run(compiler.plan(sql)).toList(),
                    () -> options.rights().isLimited() ? List.of() : decisionFolder().differences(),
                    queries.cancellation())
                .function())
        .add(new JdbcMetadata(inventory))
        .addAll(new TableSummaries(queries, snapshot, options.repairs()).functions())
        .addAll(new CheckRoutines(checkChanges()).functions())
        .addAll(new QualityFunctions(queries, snapshot, repairs, quality, provenance).all())
        .add(new ErrorGroupsFunction(queries, snapshot, quality, provenance, remarks).function())
        .add(groupRoutines().function())
        .add(ruleProcedures().preview())
        .add(ruleSuggestions().function())
        .add(
            new DuplicatesFunction(queries, snapshot, recordLoader(provenance), provenance, remarks)
                .function())
        .addAll(
            new MatchFunctions(
                    recordLoader(provenance),
                    new PairAnswers(snapshot, remarks),
                    remarks,
                    queries.cancellation())
                .all())
        .addAll(new ClusterFunctions(entities).all())
        .add(new SpellingsFunction(queries, provenance).function())
        .add(new CleanlinessFunction(compiler, lineage, quality).function())
        .add(new CellLineageFunction(compiler, lineage, quality, queries, repairs))
        .add(new CleaningPlanFunction(compiler, lineage, quality, repairs).function())
        .addAll(new KeyedRowFunctions(queries, snapshot, repairs, quality).all())
        .add(new CleanFunction(queries, snapshot, lineage, quality))
        .build();
  }

  private List<Procedure> procedures(ViewProvenance provenance) {
    Repairs repairs = queries.repairs;
    String user = options.user();
    return ImmutableList.<Procedure>builder()
        .add(indexRun().procedure())
        .addAll(new CheckRoutines(checkChanges()).procedures())
        .add(new LoadRoutines(snapshot, queries.catalog(), user).procedure())
        .addAll(new LinkProcedures(snapshot, queries.catalog(), remarks, user).all())
        .addAll(new RepairProcedures(queries, snapshot, repairs, user).all())
        .addAll(
            new BulkRepairs(queries, snapshot, repairs, queries.quality, provenance, remarks, user)
                .all())
        .addAll(groupRoutines().procedures())
        .addAll(entityProcedures().all())
        .addAll(new ClusterProcedures(entities, pairRoutines(provenance)).all())
        .addAll(ruleProcedures().all())
        .add(ruleSuggestions().procedure())
        .addAll(new DependencyProcedures(snapshot, queries.catalog(), user).all())
        .addAll(pairRoutines(provenance).procedures())
        .add(new WriteBack(queries, snapshot, repairs, remarks, user).procedure())
        .build();
  }

  private RuleSuggestions ruleSuggestions() {
    return new RuleSuggestions(ruleProcedures(), groupRoutines()::members);
  }

  private RecordLoader recordLoader(ViewProvenance provenance) {
    return new RecordLoader(queries, queries.repairs, provenance, remarks);
  }

  private PairRoutines pairRoutines(ViewProvenance provenance) {
    return new PairRoutines(
        recordLoader(provenance),
        new PairAnswers(snapshot, remarks),
        queries.cancellation(),
        options.user());
  }

  private RuleProcedures ruleProcedures() {
    return new RuleProcedures(queries, snapshot, queries.repairs, remarks, options.user());
  }

  private EntityProcedures entityProcedures() {
    return new EntityProcedures(entities, compiler.views(), options.user());
  }

  private GroupRoutines groupRoutines() {
    return new GroupRoutines(
        queries, snapshot, queries.repairs, queries.quality, remarks, options.user());
  }

  private List<RowFunction> linkageTables(ViewProvenance provenance) {
    return ImmutableList.<RowFunction>builder()
        .addAll(new LinkageSchema(snapshot, queries.catalog(), queries.quality).all())
        .addAll(new FileTables(queries.catalog(), remarks).all())
        .addAll(new EdgeTables(snapshot).all())
        .add(new CheckRoutines(checkChanges()).table())
        .add(new CheckHistory(checkChanges().tables()).table())
        .addAll(new LoadRoutines(snapshot, queries.catalog(), options.user()).tables())
        .add(new ViewTable(snapshot, materialized).table())
        .add(
            new LineageTable(snapshot, materialized, provenance, remarks, queries.cancellation())
                .table())
        .addAll(new DecisionTables(snapshot).all())
        .add(pairRoutines(provenance).table())
        .add(entityTables().listing())
        .add(new RuleTable(queries, snapshot, queries.repairs).table())
        .build();
  }
}
