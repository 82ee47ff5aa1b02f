package io.civilizer.cleaning.quality;

import com.google.common.collect.Iterators;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.quality.Suggestion;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.store.SuspectFile;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.extension.Arguments;
import io.civilizer.planner.extension.Columns;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.IndexedNames;
import io.civilizer.planner.extension.Parameter;
import io.civilizer.planner.extension.TableFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;

/** {@code errors} and {@code conflicts}. Both stream, since a table may have millions of either. */
public final class QualityFunctions {
  private static final Parameter TABLE_NAME = Parameter.required("table_name", ColumnType.TEXT);

  public static final TableFunction ERRORS =
      new Listing(
          "errors",
          Columns.of(
              "cell_id, schema_name, table_name, column_name, row_key, file_row BIGINT,"
                  + " current_value, cleanliness DOUBLE, error_kinds, suggestion, confidence"
                  + " DOUBLE, reason"),
          file -> Iterators.transform(file.suspects(), QualityFunctions::error));

  public static final TableFunction CONFLICTS =
      new Listing(
          "conflicts",
          Columns.of("conflict_id BIGINT, kind, rule, cell_id, blame DOUBLE"),
          QualityFunctions::conflicts);

  private QualityFunctions() {}

  private static Object[] error(Suspect suspect) {
    Cell cell = suspect.cell();
    Suggestion suggestion = suspect.suggestion();
    return Columns.row(
        cell.id(),
        cell.column(),
        cell.row().json(),
        suspect.fileRow(),
        suspect.value(),
        Columns.rounded(suspect.cleanliness()),
        suspect.kinds(),
        suggestion == null ? null : suggestion.value(),
        suggestion == null ? null : Columns.rounded(suggestion.confidence()),
        suspect.reason());
  }

  /** An outlier is a conflict of one cell. A conflict in which no cell is blamed is over. */
  private static Iterator<Object[]> conflicts(SuspectFile file) {
    Map<List<String>, Long> open = new HashMap<>();
    file.findings()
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
            file.findings(),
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
                      Columns.row(
                          id,
                          doubt.kind(),
                          doubt.rule(),
                          finding.cell().id(),
                          Columns.rounded(doubt.precision())));
                }
              }
              return rows.iterator();
            }));
  }

  private record Listing(
      String name, List<Column> result, Function<SuspectFile, Iterator<Object[]>> rows)
      implements TableFunction {
    @Override
    public List<Parameter> parameters() {
      return List.of(TABLE_NAME);
    }

    @Override
    public List<Column> columns(Arguments arguments, Context context) {
      return result;
    }

    @Override
    public RelNode plan(Arguments arguments, Context context) {
      TableProfile table =
          new IndexedNames(context, "list " + name).table(arguments.text(TABLE_NAME));
      Optional<SuspectFile> found = new TableQuality(context).find(table);
      if (found.isEmpty()) {
        return FragmentScan.ofRows(context.cluster(), name + "()", result, List.of());
      }
      // The file stays open, and so readable, even if another process replaces it.
      SuspectFile file = found.get();
      context.closeWithResult(file::close);
      return new FragmentScan(
          context.cluster(),
          CalciteTypes.rowType(result),
          new Fragment.Rows(
              name + "()",
              (double) file.totals().values().stream().mapToLong(SuspectFile.Total::suspects).sum(),
              cancellation -> RowCursor.of(rows.apply(file))));
    }
  }
}
