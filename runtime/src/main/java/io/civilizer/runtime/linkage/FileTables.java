package io.civilizer.runtime.linkage;

import static io.civilizer.planner.routine.BuiltInColumns.row;

import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.TableSchema;
import io.civilizer.planner.routine.RowFunction;
import java.util.List;
import java.util.stream.Stream;

/** The tables of the {@code linkage} schema that show files as they are now, with no index. */
public record FileTables(Catalog catalog, Remarks remarks) {
  public List<RowFunction> all() {
    return List.of(
        RowFunction.table("files", "schema_name, table_name, status, read_as, detail", this::files),
        RowFunction.table("skipped_files", "source_name, path, reason", this::skipped));
  }

  private Stream<Object[]> files() {
    return sources()
        .flatMap(
            source ->
                Stream.concat(
                    catalog.tablesOf(source).stream(), catalog.emptyFilesOf(source).stream()))
        .map(this::file);
  }

  private Stream<Object[]> skipped() {
    return sources()
        .flatMap(
            source ->
                catalog.sources().get(source).skippedFiles().entrySet().stream()
                    .map(file -> row(source, file.getKey(), file.getValue())));
  }

  /** Those of files that can be listed. A folder that has gone must not hide the others. */
  private Stream<String> sources() {
    return catalog.sources().names().stream()
        .filter(catalog.sources()::holdsFiles)
        .filter(this::answers);
  }

  private boolean answers(String source) {
    try {
      var unused = catalog.tablesOf(source);
      return true;
    } catch (CivilizerException failure) {
      if (failure.state() == SqlState.CANCELLED) {
        throw failure;
      }
      remarks.warn("The files of " + source + " are left out. " + failure.getMessage());
      return false;
    }
  }

  private Object[] file(TableName table) {
    try {
      TableSchema.Reading reading = catalog.describe(table).reading().orElseThrow();
      return reading.warnings().isEmpty()
          ? row(table, "readable", reading.method(), null)
          : row(table, "warning", reading.method(), String.join(" ", reading.warnings()));
    } catch (CivilizerException failure) {
      if (failure.state() == SqlState.CANCELLED) {
        throw failure;
      }
      return row(table, "unreadable", null, failure.getMessage());
    }
  }
}
