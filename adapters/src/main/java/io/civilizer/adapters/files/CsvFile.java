package io.civilizer.adapters.files;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.DelimitedFile;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.RowLines;
import io.civilizer.core.type.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Copies a delimited file with some cells changed. The table is this one part. */
record CsvFile(TextTable table, CsvPart part) implements DelimitedFile {
  /** A cell to change: the line that its record starts on, and its place in that record. */
  private record Found(Edit edit, long line, int place, String text) {}

  @Override
  public Path path() {
    return part.file();
  }

  @Override
  public boolean isTabSeparated() {
    return part.delimiter() == '\t';
  }

  @Override
  public void copy(List<Edit> edits, OutputStream out, Cancellation cancellation)
      throws IOException {
    TextTable.Piece piece = table.pieces().get(0);
    piece.requireUnchanged();
    Map<Integer, ColumnWriter> writers = new HashMap<>();
    edits.forEach(
        edit ->
            writers.computeIfAbsent(
                edit.column(), column -> new ColumnWriter(table.readers().get(column))));
    List<Found> cells = edits.isEmpty() ? List.of() : find(edits, writers, cancellation);
    try (Splicer splicer = new Splicer(path(), part.dialect().encoding(), out);
        CsvFields fields = new CsvFields(path(), part.dialect(), splicer.encoding)) {
      for (Found cell : cells) {
        cancellation.check();
        CsvFields.Field field = fields.seek(cell.line(), cell.place());
        if (!field.text().strip().equals(cell.text().strip())) {
          throw Faults.changed(path());
        }
        String written = written(cell, field, requireNonNull(writers.get(cell.edit().column())));
        if (!splicer.canHold(written)) {
          throw refusal(
              cell,
              "the file's encoding, "
                  + Encodings.name(part.dialect().encoding())
                  + ", lacks one of its characters. Save the source as UTF-8");
        }
        splicer.replace(field.start(), field.end(), written);
      }
      splicer.finish();
    }
    piece.requireUnchanged();
  }

  /** The cells in the file's order. Shows the writers their columns on the way. */
  private List<Found> find(
      List<Edit> edits, Map<Integer, ColumnWriter> writers, Cancellation cancellation) {
    List<Integer> places = table.pieces().get(0).places();
    Deque<Edit> pending =
        new ArrayDeque<>(
            edits.stream()
                .sorted(Comparator.comparingLong(Edit::row).thenComparingInt(Edit::column))
                .toList());
    List<Found> found = new ArrayList<>();
    try (Part.Rows rows = part.open()) {
      long number = 0;
      for (Cells row = rows.next(); row != null; row = rows.next()) {
        cancellation.check();
        number++;
        for (Map.Entry<Integer, ColumnWriter> writer : writers.entrySet()) {
          writer.getValue().learn(row.get(places.get(writer.getKey())));
        }
        while (!pending.isEmpty() && pending.element().row() == number) {
          Edit edit = pending.remove();
          int place = places.get(edit.column());
          ColumnReader reader = table.readers().get(edit.column());
          String text = reader.text(row, place);
          Object value = text == null ? null : Values.parse(text, reader.type());
          if (!Objects.equals(Values.textOrNull(value), Values.textOrNull(edit.oldValue()))) {
            throw Faults.changed(path());
          }
          found.add(new Found(edit, row.line, place, row.get(place)));
        }
      }
    }
    if (!pending.isEmpty()) {
      throw Faults.changed(path());
    }
    return found;
  }

  /** What replaces the field: the value, in quotes if it had them or needs them. */
  private String written(Found cell, CsvFields.Field field, ColumnWriter writer) {
    CsvDialect dialect = part.dialect();
    Object value = cell.edit().newValue();
    String text = writer.spell(value, field.text());
    boolean alone = dialect.delimiter() == CsvDialect.NONE;
    boolean quoted;
    if (!dialect.quoted()) {
      quoted = false;
      if (text.chars().anyMatch(c -> c == dialect.delimiter() || c == '\r' || c == '\n')) {
        throw refusal(
            cell,
            "it holds the delimiter or a line break, and the file is read with quote=none. Repair"
                + " the cell with another value");
      }
    } else if (text.isEmpty()) {
      // Without quotes, the only cell of a row would be a blank line.
      quoted = field.quoted() || value != null || alone;
    } else {
      quoted =
          field.quoted()
              || RowLines.needsQuotes(text, dialect.delimiter())
              || (alone && CharMatcher.anyOf(",;|\t").matchesAnyOf(text))
              || (dialect.padded() && text.startsWith(" "));
    }
    return String.valueOf(dialect.delimiter()).repeat(field.missingDelimiters())
        + (quoted ? RowLines.quote(text) : text);
  }

  private CivilizerException refusal(Found cell, String causeAndRemedy) {
    TableSchema schema = table.schema();
    return new CivilizerException(
        SqlState.BAD_DATA,
        "Cannot write "
            + Values.display(cell.edit().newValue())
            + " as "
            + schema.name().column(schema.columns().get(cell.edit().column()).name())
            + " of row "
            + cell.edit().row()
            + ": "
            + causeAndRemedy
            + ", or export the query SELECT * FROM "
            + schema.name()
            + ".");
  }
}
