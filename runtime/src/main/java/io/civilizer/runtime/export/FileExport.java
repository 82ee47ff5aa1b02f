package io.civilizer.runtime.export;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.cleaning.lineage.LineageTracer;
import io.civilizer.cleaning.lineage.RepairMarks;
import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.catalog.OverwriteGuard;
import io.civilizer.core.catalog.Sources;
import io.civilizer.core.engine.Engine;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.DelimitedFile;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.source.Source;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.joinpath.ExpandCompose;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/** Writes a table or a query's result, and the list of changes. A failure writes neither. */
public final class FileExport {
  /** A query's plan, and the names that its result has. */
  public record Query(RelNode plan, List<String> names) {}

  private final Queries queries;
  private final WorkspaceSnapshot snapshot;
  private final Repairs storedRepairs;
  private final Remarks remarks;
  private final Function<String, Query> compiler;

  private final boolean seesRepairs;
  private final RowFileWriter writer;

  public FileExport(
      Queries queries,
      WorkspaceSnapshot snapshot,
      Repairs storedRepairs,
      Remarks remarks,
      boolean seesRepairs,
      Function<String, Query> compiler,
      Supplier<Engine> engine) {
    this.queries = queries;
    this.snapshot = snapshot;
    this.storedRepairs = storedRepairs;
    this.remarks = remarks;
    this.compiler = compiler;

    this.seesRepairs = seesRepairs;
    writer =
        new RowFileWriter(
            queries, engine, remarks::warn, snapshot.workspace().configuration().settings());
  }

  public ExportReport run(QueryOrTable rows, Path file, Optional<Path> changesFile) {
    OverwriteGuard guard = new OverwriteGuard(snapshot.workspace());
    guard.check(file);
    changesFile.ifPresent(guard::check);
    try (DraftFile data = new DraftFile(file);
        DraftFile list = changesFile.map(DraftFile::new).orElse(null)) {
      if (list != null && list.target.equals(data.target)) {
        throw list.refusal("it is named for both the rows and the changes. Give two files.");
      }
      List<DraftFile> drafts = list == null ? List.of(data) : List.of(list, data);
      drafts.forEach(DraftFile::create);
      Optional<TableName> table = rows.table(queries.catalog());
      List<CellChange> changes = new ArrayList<>();
      boolean isWorkbook = data.format == ExportFormat.WORKBOOK;
      OptionalLong written;
      LongAdder unlisted = new LongAdder();
      if (table.isPresent()) {
        boolean mayBeCopied =
            data.format.isDelimited() && queries.catalog().describe(table.get()).isFile();
        if (list != null || isWorkbook || mayBeCopied) {
          changes.addAll(changesIn(table.get()));
        } else if (seesRepairs) {
          ChangeFinder.forEach(
              table.get(),
              queries,
              snapshot,
              storedRepairs,
              remarks,
              change -> unlisted.increment());
        }
        written = writeTable(table.get(), changes, changes.size() + unlisted.sum() > 0, data);
      } else {
        Query query = compiler.apply(rows.query(queries.catalog()));
        RelNode plan = ExpandCompose.in(query.plan());
        if (list != null || isWorkbook) {
          tablesIn(plan, new TreeSet<>()).forEach(read -> changes.addAll(changesIn(read)));
        }
        written =
            isWorkbook
                ? writeWorkbook(plan, query.names(), changes, data)
                : writeRows(plan, query.names(), data);
      }
      if (list != null) {
        writer.write(
            CellChange.COLUMNS, RowCursor.of(Lists.transform(changes, CellChange::row)), list);
      }
      drafts.forEach(DraftFile::publish);
      drafts.forEach(this::warnIfInSource);
      return new ExportReport(
          written,
          table.isPresent() || list != null
              ? OptionalLong.of(changes.size() + unlisted.sum())
              : OptionalLong.empty(),
          remarks.warnings());
    }
  }

  private List<CellChange> changesIn(TableName table) {
    return seesRepairs
        ? ChangeFinder.in(table, queries, snapshot, storedRepairs, remarks)
        : List.of();
  }

  /** {@code changes} are needed only for a workbook, or for the copy of a file. */
  private OptionalLong writeTable(
      TableName table, List<CellChange> changes, boolean isChanged, DraftFile draft) {
    SourceScan scan = queries.scan(table);
    Catalog catalog = queries.catalog();
    Optional<DelimitedFile> original =
        draft.format.isDelimited()
            ? catalog
                .sources()
                .get(catalog.sourceOf(table))
                .delimitedFile(table, queries.cancellation())
                .filter(draft.format::suits)
                .filter(file -> file.copiesTheTable(isChanged, queries.cancellation()))
            : Optional.empty();
    if (original.isPresent()) {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft.path))) {
        original
            .get()
            .copy(Lists.transform(changes, CellChange::edit), out, queries.cancellation());
      } catch (IOException failure) {
        throw draft.failed(failure);
      }
      return OptionalLong.empty();
    }
    List<String> names = Column.names(scan.schema().columns());
    if (draft.format == ExportFormat.WORKBOOK) {
      return writeWorkbook(isChanged ? queries.repaired(scan) : scan, names, changes, draft);
    } else if (!isChanged || !scan.schema().isFile()) {
      return writeRows(isChanged ? queries.repaired(scan) : scan, names, draft);
    }
    // Applying repairs may move rows. The row's number comes last, and is not written.
    return writeRows(
        queries.builder().push(queries.repaired(scan.numbered())).sort(names.size()).build(),
        names,
        draft);
  }

  /** Writes as many of the plan's columns as there are names. */
  private OptionalLong writeRows(RelNode plan, List<String> names, DraftFile draft) {
    List<Column> columns = columns(plan, names);
    RowCursor rows = queries.run(plan);
    RowCursor cut =
        new RowCursor() {
          @Override
          public Object @Nullable [] next() {
            Object[] row = rows.next();
            return row == null ? null : Arrays.copyOf(row, names.size());
          }

          @Override
          public void close() {
            rows.close();
          }
        };
    return OptionalLong.of(writer.write(columns, cut, draft));
  }

  private OptionalLong writeWorkbook(
      RelNode plan, List<String> names, List<CellChange> changes, DraftFile draft) {
    WorkbookWriter workbook = new WorkbookWriter(columns(plan, names), draft);
    RelBuilder count = queries.builder().push(plan);
    try (RowCursor size = queries.run(count.aggregate(count.groupKey(), count.count()).build())) {
      workbook.requireRoomFor((Long) requireNonNull(size.next())[0]);
    }
    Optional<RepairMarks> traced =
        RepairMarks.of(
            plan,
            Lists.transform(changes, CellChange::repairedCell),
            new LineageTracer(queries, snapshot, remarks));
    if (traced.isEmpty()) {
      remarks.warn(
          "The repairs are applied but not marked, because the rows are groups or shared, or a"
              + " table is not indexed. linkage.repairs lists them.");
    }
    RepairMarks marks = traced.orElseGet(() -> RepairMarks.none(plan));
    try (RowCursor rows = queries.run(marks.plan())) {
      return OptionalLong.of(workbook.write(rows, marks::in, remarks::warn));
    }
  }

  private static List<Column> columns(RelNode plan, List<String> names) {
    List<Column> typed = CalciteTypes.columns(plan.getRowType());
    return IntStream.range(0, names.size())
        .mapToObj(index -> new Column(names.get(index), typed.get(index).type()))
        .toList();
  }

  private static Set<TableName> tablesIn(RelNode plan, Set<TableName> found) {
    if (plan instanceof SourceScan scan) {
      found.add(scan.schema().name());
    }
    plan.getInputs().forEach(input -> tablesIn(input, found));
    plan.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery query) {
            tablesIn(query.rel, found);
            return super.visitSubQuery(query);
          }
        });
    return found;
  }

  private void warnIfInSource(DraftFile draft) {
    sourceOf(draft.target)
        .ifPresent(
            source ->
                remarks.warn(
                    draft.target
                        + " lies in source "
                        + source
                        + ", which now reads it too. Move it if you do not want that."));
  }

  private Optional<String> sourceOf(Path file) {
    Sources sources = queries.catalog().sources();
    for (String name : sources.names()) {
      Source source;
      try {
        source = sources.get(name);
      } catch (CivilizerException broken) {
        // The queries that use this source report why it is broken.
        continue;
      }
      if (source.reads(file)) {
        return Optional.of(name);
      }
    }
    return Optional.empty();
  }
}
