package io.civilizer.cleaning.detect;

import com.google.common.collect.AbstractIterator;
import io.civilizer.cleaning.identity.RowKeys;
import io.civilizer.cleaning.identity.SourceRow;
import io.civilizer.cleaning.repair.RowPatches;
import io.civilizer.cleaning.repair.RuleTrace;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.source.KeyFilter;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/** An indexed table's rows without the repairs, which is how cells are named and fingerprinted. */
public final class SourceRows {
  /** With more values than this in a filter, reading all rows is cheaper. */
  private static final int MOST_LISTED = 10_000;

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

  /**
   * Hands over, with those rules and no repairs, the rows in which the text of some column passes
   * that column's test. Where it can, it tests each distinct value once, and else hands over all
   * rows.
   */
  public void forEachWith(
      Map<Integer, Predicate<@Nullable String>> tests, RowPatches rules, Consumer<Row> action) {
    RuleTrace trace = new RuleTrace(scan(), rules, queries);
    RelBuilder plan = queries.builder().push(trace.plan());
    List<RexNode> conditions = new ArrayList<>();
    for (Map.Entry<Integer, Predicate<@Nullable String>> test : tests.entrySet()) {
      RexInputRef column = plan.field(test.getKey());
      List<Object> values =
          KeyFilter.accepts(column.getType())
              ? passing(plan.peek(), test.getKey(), test.getValue())
              : null;
      if (values == null) {
        conditions = List.of(plan.literal(true));
        break;
      }
      if (!values.isEmpty()) {
        conditions.add(KeyFilter.on(plan.getRexBuilder(), column, values));
      }
      if (test.getValue().test(null)) {
        conditions.add(plan.isNull(column));
      }
    }
    if (!conditions.isEmpty()) {
      read(trace, plan.filter(plan.or(conditions)).build(), rows -> rows.forEachRemaining(action));
    }
  }

  /** Whether the key tells all rows apart that are not identical. */
  public boolean isKeyUnique() {
    if (key.size() == columns.size()) {
      return true;
    }
    RelBuilder plan = queries.builder().push(queries.scan(name));
    plan.aggregate(plan.groupKey(keyPositions), plan.count());
    plan.filter(plan.greaterThan(plan.field(key.size()), plan.literal(1)));
    return queries.run(plan.limit(0, 1).build()).toList().isEmpty();
  }

  /** Lends all rows, with those repairs and rules, to the reader. */
  void withRows(RowPatches patches, Consumer<Iterator<Row>> reader) {
    RuleTrace trace = new RuleTrace(scan(), patches, queries);
    read(trace, trace.plan(), reader);
  }

  /** The column's values whose text passes; null if they are too many to list. */
  private @Nullable List<Object> passing(
      RelNode rows, int column, Predicate<@Nullable String> test) {
    RelBuilder plan = queries.builder().push(rows);
    List<Object> values = new ArrayList<>();
    try (RowCursor cursor = queries.run(plan.project(plan.field(column)).distinct().build())) {
      for (Object[] row = cursor.next();
          row != null && values.size() <= MOST_LISTED;
          row = cursor.next()) {
        if (row[0] != null && test.test(Values.text(row[0]))) {
          values.add(row[0]);
        }
      }
    }
    return values.size() > MOST_LISTED ? null : values;
  }

  private void read(RuleTrace trace, RelNode plan, Consumer<Iterator<Row>> reader) {
    try (RowCursor cursor = queries.run(plan)) {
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
