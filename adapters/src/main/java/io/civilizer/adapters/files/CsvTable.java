package io.civilizer.adapters.files;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * A delimited file. Examining it reads every row, since one late value can change a column's type.
 */
record CsvTable(TableSchema schema, Path file, CsvOptions options, char delimiter)
    implements FileTable {
  static CsvTable examine(TableName name, Path file, CsvOptions options) {
    char delimiter = CsvRecords.detectDelimiter(file, options);
    try (CsvRecords records = new CsvRecords(file, options, delimiter)) {
      List<String> first = records.next();
      if (first == null) {
        throw new CivilizerException(
            SqlState.BAD_DATA,
            "Cannot read "
                + file
                + ": it is empty. Give it a header line, or move it out of the source.");
      }
      List<TypeInference> types = first.stream().map(cell -> new TypeInference()).toList();
      long rows = 0;
      for (List<String> record = options.header() ? records.next() : first;
          record != null;
          record = records.next()) {
        requireWidth(records, record, first.size());
        rows++;
        for (int index = 0; index < Math.min(record.size(), first.size()); index++) {
          types.get(index).add(record.get(index));
        }
      }
      Set<String> taken = new HashSet<>();
      List<Column> columns = new ArrayList<>();
      for (int index = 0; index < first.size(); index++) {
        String title = options.header() ? first.get(index).strip() : "";
        columns.add(
            new Column(
                Identifiers.claim(title.isEmpty() ? "col_" + index : title, taken),
                options.allText() ? ColumnType.TEXT : types.get(index).type()));
      }
      return new CsvTable(
          new TableSchema(name, columns, List.of(), List.of(), List.of(), (double) rows, true),
          file,
          options,
          delimiter);
    }
  }

  @Override
  public Fragment scan(List<Integer> columns, double fraction) {
    List<String> names =
        columns.stream()
            .filter(position -> position < schema.columns().size())
            .map(position -> schema.columns().get(position).name())
            .toList();
    return new Fragment.Rows(
        schema.name().schema() + " (CSV): " + file + " " + names,
        schema.estimatedRows() * fraction,
        cancellation -> new Cursor(columns, fraction, cancellation));
  }

  private static void requireWidth(CsvRecords records, List<String> record, int width) {
    if (record.size() > width
        && !record.subList(width, record.size()).stream().allMatch(String::isBlank)) {
      throw records.fault(
          "it has "
              + Text.count(record.size(), "cell")
              + ", and the first line has "
              + width
              + ". Correct the line; or, if a title stands above the header, give the source the"
              + " option skip=LINES.");
    }
  }

  private final class Cursor implements RowCursor {
    private final CsvRecords records = new CsvRecords(file, options, delimiter);
    private final SplittableRandom random = new SplittableRandom(1);
    private final List<Integer> columns;
    private final double fraction;
    private final Cancellation cancellation;
    private long number = options.header() ? -1 : 0;
    private boolean closed;

    Cursor(List<Integer> columns, double fraction, Cancellation cancellation) {
      this.columns = columns;
      this.fraction = fraction;
      this.cancellation = cancellation;
    }

    @Override
    public Object @Nullable [] next() {
      for (List<String> record = closed ? null : records.next();
          record != null;
          record = records.next()) {
        cancellation.check();
        if (++number > 0 && (fraction >= 1 || random.nextDouble() < fraction)) {
          requireWidth(records, record, schema.columns().size());
          Object[] row = new Object[columns.size()];
          for (int index = 0; index < row.length; index++) {
            row[index] = value(record, columns.get(index));
          }
          return row;
        }
      }
      close();
      return null;
    }

    @Override
    public void close() {
      closed = true;
      records.close();
    }

    private @Nullable Object value(List<String> record, int position) {
      if (position == schema.columns().size()) {
        return number;
      }
      String cell = position < record.size() ? record.get(position) : "";
      ColumnType type = schema.columns().get(position).type();
      if (cell.isEmpty() || (!type.isText() && Text.isNullMarker(cell))) {
        return null;
      }
      Object value = Values.parse(cell, type);
      if (value == null) {
        throw records.fault("the file changed while it was being read. Run the query again.");
      }
      return value;
    }
  }
}
