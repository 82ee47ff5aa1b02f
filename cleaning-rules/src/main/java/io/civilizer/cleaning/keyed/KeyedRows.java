package io.civilizer.cleaning.keyed;

import io.civilizer.cleaning.identity.SourceRow;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.planner.routine.BuiltInColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows, and puts each one's key and hash before it. No engine can spell those as {@link
 * RowKey} does, so in a plan it is a leaf, into which {@link PushIntoKeyedRows} moves the work that
 * makes the rows few.
 *
 * @param columns {@link #ADDED}, and then the relation's own
 * @param naming empty if the rows have no keys
 */
record KeyedRows(OrderedRows rows, List<Column> columns, Optional<Naming> naming, Queries queries)
    implements Function<Cancellation, RowCursor> {
  static final List<Column> ADDED = BuiltInColumns.of("row_key, row_hash, file_row BIGINT");
  static final int KEY = 0;
  private static final int HASH = 1;

  /** A table in its source's types, and the columns that name its rows. */
  record Naming(TableSchema stored, List<String> key) {}

  static Optional<KeyedRows> at(RelNode node) {
    return node instanceof FragmentScan scan
            && scan.fragment() instanceof Fragment.Rows fragment
            && fragment.reader() instanceof KeyedRows keyed
        ? Optional.of(keyed)
        : Optional.empty();
  }

  RelNode scan() {
    return new FragmentScan(
        queries.cluster(),
        CalciteTypes.rowType(columns),
        new Fragment.Rows(
            "keyed_rows()", rows.table().map(TableSchema::estimatedRows).orElse(1.0), this));
  }

  @Override
  public RowCursor apply(Cancellation cancellation) {
    return completed(queries.run(toComplete(queries.builder().push(rows.plan()))));
  }

  /** The columns whose values only {@link #completed} gives. */
  ImmutableBitSet computed() {
    return naming.isPresent() ? ImmutableBitSet.of(KEY, HASH) : ImmutableBitSet.of();
  }

  /** Each of the columns as an expression over the rows' plan; NULL if it is {@link #computed}. */
  List<RexNode> expressions() {
    RexBuilder expressions = queries.cluster().getRexBuilder();
    List<RexNode> all = new ArrayList<>();
    for (Column column : columns) {
      RelDataType type = CalciteTypes.toCalcite(column.type());
      int own = all.size() - ADDED.size();
      int position = own >= 0 ? own : all.size() > HASH ? rows.fileRow().orElse(-1) : -1;
      all.add(
          position < 0
              ? expressions.makeNullLiteral(type)
              : BuiltInColumns.cast(
                  expressions.makeInputRef(rows.plan(), position), type, expressions));
    }
    return all;
  }

  /** What {@link #completed} needs of a selection of the rows, which the builder holds. */
  RelNode toComplete(RelBuilder selection) {
    return naming.isPresent() ? selection.build() : selection.project(expressions()).build();
  }

  /** The rows of {@link #toComplete}, in the {@link #columns}. */
  RowCursor completed(RowCursor selection) {
    if (naming.isEmpty()) {
      return selection;
    }
    return new RowCursor() {
      @Override
      public Object @Nullable [] next() {
        Object[] row = selection.next();
        return row == null ? null : complete(row, naming.orElseThrow());
      }

      @Override
      public void close() {
        selection.close();
      }
    };
  }

  private Object[] complete(Object[] row, Naming names) {
    SourceRow source =
        SourceRow.narrowed(
            names.stored(),
            rows.table().orElseThrow(),
            rows.inSource().stream().<@Nullable Object>map(column -> row[column]).toList());
    Object[] cells = new Object[columns.size()];
    cells[KEY] = source.key(names.key()).json();
    cells[HASH] = source.hash();
    rows.fileRow().ifPresent(position -> cells[HASH + 1] = row[position]);
    System.arraycopy(row, 0, cells, ADDED.size(), cells.length - ADDED.size());
    return cells;
  }
}
