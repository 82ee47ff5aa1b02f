package io.civilizer.cleaning.operator;

import com.google.common.collect.Lists;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.planner.extension.Lowerable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Applies a fixed set of patches to its input. It is lowered to a left join and CASE, which any
 * engine runs.
 */
public final class Clean extends SingleRel implements Lowerable {
  private final String label;
  private final List<Integer> key;
  private final List<Patch> patches;

  /**
   * Makes the operator.
   *
   * @param label what {@code EXPLAIN} calls the patches
   * @param key the positions of the columns that name a row
   * @param patches of two for one cell, the later wins
   */
  public Clean(RelNode input, String label, List<Integer> key, List<Patch> patches) {
    super(input.getCluster(), input.getTraitSet(), input);
    this.label = label;
    this.key = key;
    this.patches = patches;
  }

  /** The columns that it may change. */
  ImmutableBitSet columns() {
    return ImmutableBitSet.of(Lists.transform(patches, Patch::column));
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new Clean(sole(inputs), label, key, patches);
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    return super.explainTerms(writer)
        .item("label", label)
        .item("key", key)
        .item("patches", patches);
  }

  @Override
  public RelNode lower(ImmutableBitSet needed, RelBuilder builder) {
    List<Integer> cleaned = columns().intersect(needed).asList();
    if (cleaned.isEmpty()) {
      return getInput();
    }
    int width = getRowType().getFieldCount();
    builder.push(getInput()).push(patchTable(cleaned));
    builder.join(
        JoinRelType.LEFT,
        IntStream.range(0, key.size())
            .mapToObj(
                index ->
                    builder.call(
                        SqlStdOperatorTable.IS_NOT_DISTINCT_FROM,
                        builder.field(2, 0, key.get(index)),
                        builder.field(2, 1, index)))
            .toList());
    List<RexNode> result = new ArrayList<>(builder.fields().subList(0, width));
    for (int column : cleaned) {
      int slot = width + slot(cleaned, column);
      RexNode applies =
          builder.and(
              builder.field(slot),
              builder.call(
                  SqlStdOperatorTable.IS_NOT_DISTINCT_FROM,
                  builder.field(column),
                  builder.field(slot + 1)));
      result.set(
          column,
          builder
              .getRexBuilder()
              .makeCall(
                  builder.field(column).getType(),
                  SqlStdOperatorTable.CASE,
                  List.of(applies, builder.field(slot + 2), builder.field(column))));
    }
    return builder.project(result, getRowType().getFieldNames(), true).build();
  }

  /**
   * One row for each patched row, so that the join multiplies none: its key, then by column a flag,
   * the old value and the new.
   */
  private RelNode patchTable(List<Integer> cleaned) {
    List<Column> input = CalciteTypes.columns(getRowType());
    List<ColumnType> types =
        new ArrayList<>(key.stream().map(position -> input.get(position).type()).toList());
    cleaned.forEach(
        column ->
            types.addAll(
                List.of(ColumnType.BOOLEAN, input.get(column).type(), input.get(column).type())));
    Map<String, Object[]> rows = new LinkedHashMap<>();
    for (Patch patch : patches) {
      if (cleaned.contains(patch.column())) {
        Object[] row =
            rows.computeIfAbsent(
                Values.json(patch.key()),
                text -> Arrays.copyOf(patch.key().toArray(), types.size(), Object[].class));
        int slot = slot(cleaned, patch.column());
        row[slot] = true;
        row[slot + 1] = patch.oldValue();
        row[slot + 2] = patch.newValue();
      }
    }
    return FragmentScan.ofRows(
        getCluster(),
        "the workspace: "
            + label
            + " "
            + cleaned.stream().map(column -> input.get(column).name()).toList()
            + ", "
            + Text.count(rows.size(), "row"),
        IntStream.range(0, types.size())
            .mapToObj(index -> new Column("patch" + index, types.get(index)))
            .toList(),
        List.copyOf(rows.values()));
  }

  private int slot(List<Integer> cleaned, int column) {
    return key.size() + 3 * cleaned.indexOf(column);
  }
}
