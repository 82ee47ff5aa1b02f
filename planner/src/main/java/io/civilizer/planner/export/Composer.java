package io.civilizer.planner.export;

import io.civilizer.core.engine.Engine;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.text.Formulas;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.RowLines;
import io.civilizer.planner.extension.Context;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes rows as a new file: UTF-8 text in our own spelling, or Parquet. */
final class Composer {
  private final Context context;
  private final Supplier<Engine> engine;

  Composer(Context context, Supplier<Engine> engine) {
    this.context = context;
    this.engine = engine;
  }

  /** Closes the cursor, and returns the number of rows. */
  long write(List<Column> columns, RowCursor cursor, Draft draft) {
    try (RowCursor rows = cursor) {
      return draft.format == FileFormat.PARQUET
          ? parquet(columns, rows, draft)
          : text(Column.names(columns), rows, draft);
    } catch (IOException failure) {
      throw draft.failed(failure);
    }
  }

  private long parquet(List<Column> columns, RowCursor rows, Draft draft) {
    Set<String> taken = new HashSet<>();
    List<Column> distinct =
        columns.stream()
            .map(column -> new Column(Identifiers.claim(column.name(), taken), column.type()))
            .toList();
    return engine
        .get()
        .writeParquet(
            new FragmentScan(
                context.cluster(),
                CalciteTypes.rowType(distinct),
                new Fragment.Rows("the export", 1, cancellation -> rows)),
            Column.names(distinct),
            draft.path,
            context.cancellation());
  }

  private static long text(List<String> names, RowCursor rows, Draft draft) throws IOException {
    Function<List<? extends @Nullable Object>, String> line;
    try (Writer out = Files.newBufferedWriter(draft.path)) {
      if (draft.format == FileFormat.JSON_LINES) {
        line = RowLines.json(names).andThen(object -> object + "\n");
      } else {
        line = row -> delimited(row, draft.format == FileFormat.TSV ? '\t' : ',');
        out.write(line.apply(names));
      }
      long count = 0;
      for (Object[] row = rows.next(); row != null; row = rows.next(), count++) {
        out.write(line.apply(Arrays.asList(row)));
      }
      return count;
    }
  }

  private static String delimited(List<? extends @Nullable Object> row, char delimiter) {
    String line = RowLines.delimited(row.stream().map(Formulas::defuse).toList(), delimiter);
    // Readers skip a blank line, and would lose the row.
    return (line.isEmpty() ? RowLines.quote("") : line) + "\r\n";
  }
}
