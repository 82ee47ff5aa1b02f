package io.civilizer.adapters.files.delimited;

import io.civilizer.adapters.files.layout.RecordTables;
import io.civilizer.adapters.files.read.FileFormat;
import io.civilizer.adapters.files.read.FileOptions;
import io.civilizer.adapters.files.read.InnerTable;
import io.civilizer.adapters.files.read.RecordReader;
import io.civilizer.adapters.files.read.TablePart;
import io.civilizer.adapters.files.read.UnreadableFile;
import io.civilizer.core.source.ColumnsNote;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Text whose lines a delimiter cuts into cells. */
public final class DelimitedFormat implements FileFormat {
  @Override
  public List<InnerTable> tables(Path file, FileOptions options) {
    List<InnerTable> tables = new ArrayList<>(List.of(InnerTable.MAIN));
    if (ColumnsNote.read(file).isPresent()) {
      return tables;
    }
    try (RecordReader records =
        DelimitedRecords.open(file, CsvDialect.detect(file, options), options.limits())) {
      int count = RecordTables.survey(records, options).size();
      for (int stacked = 1; stacked < count; stacked++) {
        tables.add(
            new InnerTable(
                List.of(String.valueOf(stacked + 1)),
                List.of(String.valueOf(stacked)),
                Optional.empty()));
      }
    } catch (UnreadableFile unreadable) {
      // A query on the first table reports it.
    }
    return tables;
  }

  @Override
  public TablePart part(Path file, InnerTable table, FileOptions options) {
    Optional<ColumnsNote.Described> note =
        options.allText() ? Optional.empty() : ColumnsNote.read(file);
    return note.isPresent()
        ? new ExportedCsv(file, note.get(), options.limits())
        : CsvPart.detect(
            file,
            options,
            table.address().isEmpty() ? 0 : Integer.parseInt(table.address().get(0)));
  }
}
