package io.civilizer.adapters.files;

import static java.util.stream.Collectors.toSet;

import io.civilizer.core.name.TableName;
import io.civilizer.core.source.SourceDefinition;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The schemas of one source's tables, so that a list of all columns reads only the files that have
 * changed. Thread-safe.
 */
final class SchemaCache {
  private final CacheFile<Stored> schemas;

  /** A schema in a form that survives JSON. */
  record Stored(
      String version,
      List<Column> columns,
      List<String> primaryKey,
      List<List<String>> uniqueKeys,
      List<TableSchema.Reference> references,
      double rows,
      TableSchema.Reading reading) {}

  SchemaCache(SourceDefinition source) {
    schemas = new CacheFile<>(source, "schemas-1", Stored.class);
  }

  Optional<TableSchema> find(TableName name, OpenTable table) {
    return schemas
        .find(name.table())
        .filter(stored -> stored.version().equals(version(table)))
        .map(
            stored ->
                new TableSchema(
                    name,
                    stored.columns(),
                    stored.primaryKey(),
                    stored.uniqueKeys(),
                    stored.references(),
                    stored.rows(),
                    Optional.of(stored.reading())));
  }

  /** Stores the schemas that have been read, and forgets those of tables that are not listed. */
  void save(Iterable<OpenTable> opened, Set<TableName> listed) {
    for (OpenTable table : opened) {
      table
          .knownSchema()
          .ifPresent(
              schema ->
                  schemas.put(
                      schema.name().table(),
                      new Stored(
                          version(table),
                          schema.columns(),
                          schema.primaryKey(),
                          schema.uniqueKeys(),
                          schema.references(),
                          schema.estimatedRows(),
                          schema.reading().orElseThrow())));
    }
    schemas.retain(listed.stream().map(TableName::table).collect(toSet()));
    schemas.save();
  }

  /** The present year decides how years of two digits are read. */
  private static String version(OpenTable table) {
    return table.version() + " " + Year.now(ZoneOffset.UTC);
  }
}
