package io.civilizer.cleaning.detect;

import java.util.Iterator;
import io.civilizer.core.source.RowCursor;
import com.google.common.collect.AbstractIterator;
import org.jspecify.annotations.Nullable;

import io.civilizer.cleaning.identity.RowKeys;
import io.civilizer.cleaning.identity.SourceRow;
import io.civilizer.cleaning.repair.RowPatches;
import io.civilizer.cleaning.repair.RuleTrace;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** An indexed table's rows without the repairs, which is how cells are named and fingerprinted. */
public final class SourceRows {
  final TableName name;
  final List<String> columns;

  private final Queries queries;
  private final TableSchema schema;
  private final List<String> key;
  private final int[] keyPositions;

  public SourceRows(TableProfile profile, Queries queries, WorkspaceSnapshot snapshot) {
    this.queries = queries;
    name = profile.name();
    schema = queries.catalog().describe(name);
    columns = Column.names(schema.columns());
    if (!hasIndexedColumns(profile, queries)) {
      throw new CivilizerException(
          SqlState.NOT_READY,
          "Cannot look for errors in "
              + name
              + ": its columns have changed since it was indexed. Run `civilizer index`.");
    }
    key = RowKeys.of(schema, Optional.of(profile), snapshot.decisions());
    keyPositions = key.stream().mapToInt(schema::require).toArray();
  }

  /** Whether the table still has the columns and types of its profile. */
  public static boolean hasIndexedColumns(TableProfile profile, Queries queries) {
    return queries
        .catalog()
        .describe(profile.name())
        .columns()
        .equals(
            profile.columns().stream()
                .map(column -> new Column(column.name(), column.type()))
                .toList());
  }

  /** The table's columns and, for a file, the row's number. */
  public SourceScan scan() {
    SourceScan scan = queries.scan(name);
    return schema.isFile() ? scan.numbered() : scan;
  }

  /** Hands over each row, with those repairs and rules. */
  public void forEach(RowPatches patches, Consumer<Row> action) {
    withRows(patches, rows -> rows.forEachRemaining(action));
  }

  void withRows(RowPatches patches, Consumer<Iterator<Row>> reader) {
    RuleTrace trace = new RuleTrace(scan(), patches, queries);
    try (RowCursor cursor = queries.run(trace.plan())) {
      reader.accept(
          new AbstractIterator<Row>() {
            @Override
            protected @Nullable Row computeNext() {
              Object[] cells = cursor.next();
              return cells == null ? endOfData() : new Row(SourceRows.this, trace.read(cells), -1);
            }
          });
    }
  }

  /** Hands over each row's hash, as a finding has it. */
  public void forEachHash(LongConsumer action) {
    queries
        .run(queries.scan(name))
        .forEach(cells -> action.accept(SourceRow.fingerprint(Arrays.asList(cells))));
  }

  /** The key of a row of {@link #scan}. */
  public RowKey key(Object[] cells) {
    return RowKey.of(
        key, Arrays.stream(keyPositions).mapToObj(position -> cells[position]).toList());
  }
}
