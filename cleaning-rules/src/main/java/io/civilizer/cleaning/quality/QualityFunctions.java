package io.civilizer.cleaning.quality;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.cleaning.store.SuspectFile;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.quality.Finding;
import io.civilizer.core.quality.Suggestion;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.provenance.ViewColumns;
import io.civilizer.planner.provenance.ViewProvenance;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.IndexedNames;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.TableFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.tools.RelBuilder;

/** {@code errors} and {@code conflicts}. Both stream, since a table may have millions of either. */
public record QualityFunctions(
    Queries queries,
    WorkspaceSnapshot snapshot,
    Repairs storedRepairs,
    TableQuality quality,
    ViewProvenance viewProvenance) {
  public static final List<Column> ERROR_COLUMNS =
      BuiltInColumns.of(
          "cell_id, schema_name, table_name, column_name, row_key, file_row BIGINT,"
              + " current_value, cleanliness DOUBLE, error_kinds, suggestion, confidence"
              + " DOUBLE, reason");

  private static final Parameter TABLE_NAME = Parameter.required("table_name", ColumnType.TEXT);

  public List<TableFunction> all() {
    return List.of(
        new Listing(
            "errors",
            "cleanliness",
            ERROR_COLUMNS,
            (file, held) ->
                Iterators.transform(
                    Iterators.filter(file.stored(), each -> held.has(each.suspect().cell().row())),
                    each -> error(each.id(), held.placed(each.suspect())))),
        new Listing(
            "conflicts",
            "conflict_id",
            BuiltInColumns.of("conflict_id BIGINT, kind, rule, cell_id, blame DOUBLE"),
            QualityFunctions::conflicts));
  }

  /** A row of {@link #ERROR_COLUMNS}. */
  public static Object[] error(Suspect suspect) {
    return error(suspect.cell().id(), suspect);
  }

  private static Object[] error(String id, Suspect suspect) {
    Cell cell = suspect.cell();
    Suggestion suggestion = suspect.suggestion();
    return BuiltInColumns.row(
        id,
        cell.column(),
        cell.row().json(),
        suspect.fileRow(),
        suspect.value(),
        BuiltInColumns.rounded(suspect.cleanliness()),
        suspect.kinds(),
        suggestion == null ? null : suggestion.value(),
        suggestion == null ? null : BuiltInColumns.rounded(suggestion.confidence()),
        suspect.reason());
  }

  /**
   * Lists the conflicts. An outlier counts as a conflict of one cell. A conflict in which no cell
   * is still flagged is resolved, and left out.
   */
  private static Iterator<Object[]> conflicts(SuspectFile file, HeldRows held) {
    Supplier<Iterator<Finding>> findings =
        () -> Iterators.filter(file.findings(), finding -> held.has(finding.cell().row()));
    Map<List<String>, Long> open = new HashMap<>();
    findings
        .get()
        .forEachRemaining(
            finding ->
                finding.doubts().stream()
                    .filter(
                        doubt ->
                            doubt.conflict() != null && doubt.precision() >= Doubt.LEAST_PRECISION)
                    .forEach(
                        doubt ->
                            open.putIfAbsent(
                                List.of(doubt.rule(), doubt.conflict()), open.size() + 1L)));
    AtomicLong last = new AtomicLong(open.size());
    return Iterators.concat(
        Iterators.transform(
            findings.get(),
            finding -> {
              List<Object[]> rows = new ArrayList<>();
              for (Doubt doubt : finding.doubts()) {
                Long id = null;
                if (doubt.conflict() != null) {
                  id = open.get(List.of(doubt.rule(), doubt.conflict()));
                } else if (doubt.precision() >= Doubt.LEAST_PRECISION) {
                  id = last.incrementAndGet();
                }
                if (id != null) {
                  rows.add(
                      BuiltInColumns.row(
                          id,
                          doubt.kind(),
                          doubt.rule(),
                          finding.id(),
                          BuiltInColumns.rounded(doubt.precision())));
                }
              }
              return rows.iterator();
            }));
  }

  /** A function of one table or view. A view's rows are sorted by the column {@code order}. */
  private final class Listing implements TableFunction {
    private final String name;
    private final String order;
    private final List<Column> result;
    private final BiFunction<SuspectFile, HeldRows, Iterator<Object[]>> rows;

    Listing(
        String name,
        String order,
        List<Column> result,
        BiFunction<SuspectFile, HeldRows, Iterator<Object[]>> rows) {
      this.name = name;
      this.order = order;
      this.result = result;
      this.rows = rows;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public List<Parameter> parameters() {
      return List.of(TABLE_NAME);
    }

    @Override
    public List<Column> columns(Arguments arguments) {
      return result;
    }

    @Override
    public RelNode plan(Arguments arguments, RelOptCluster cluster) {
      String text = arguments.text(TABLE_NAME);
      return viewProvenance
          .whole(text)
          .map(this::ofView)
          .orElseGet(
              () ->
                  ofTable(
                      new IndexedNames(snapshot, queries.catalog(), "list " + name).table(text)));
    }

    /** What is listed for the source cells that the view shows. */
    private RelNode ofView(ViewColumns view) {
      List<TableName> tables =
          view.copied(Optional.empty()).stream().map(ColumnName::table).distinct().toList();
      if (tables.isEmpty()) {
        return FragmentScan.ofRows(queries.cluster(), name + "()", result, List.of());
      }
      RelBuilder builder = queries.builder();
      tables.forEach(
          table -> builder.push(ofTable(snapshot.index().profile(table, "list " + name))));
      builder.union(true, tables.size()).push(view.cellIds(Optional.empty()));
      builder.join(
          JoinRelType.INNER,
          builder.equals(builder.field(2, 0, "cell_id"), builder.field(2, 1, 0)));
      builder.project(builder.fields().subList(0, result.size()));
      return builder.sort(builder.fields(List.of(order, "cell_id"))).build();
    }

    private RelNode ofTable(TableProfile table) {
      Optional<SuspectFile> found = quality.find(table);
      if (found.isEmpty()) {
        return FragmentScan.ofRows(queries.cluster(), name + "()", result, List.of());
      }

      SuspectFile file = found.get();

      HeldRows held = quality.held(table, file);
      storedRepairs.show(
          table.name(),
          Lists.transform(table.columns(), ColumnProfile::name),
          Iterators.filter(file.flaggedCells(), cell -> held.has(cell.cell().row())));
      return FragmentScan.ofRows(
          queries.cluster(),
          name + "()",
          result,
          (double) file.totals().values().stream().mapToLong(SuspectFile.Total::suspects).sum(),
          () -> rows.apply(file, held));
    }
  }
}
