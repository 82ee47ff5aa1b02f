package io.civilizer.cleaning.detect;

import com.google.common.primitives.Ints;
import io.civilizer.cleaning.identity.SourceRow;
import io.civilizer.cleaning.repair.SeenRow;
import io.civilizer.core.decision.StandingRule;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.quality.Finding;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row with its repairs and rules, and the doubts about its cells. */
public final class Row {
  private static final int[] NONE = {};
  private final SourceRows table;
  private final SeenRow seen;
  private final Object[] source;
  private final Object[] cells;
  private final int place;
  private final @Nullable String[] texts;
  private final @Nullable String[] filled;
  private final Map<Integer, List<Doubt>> doubts = new TreeMap<>();

  /** The column that is shown with its value from before a repair, or -1. */
  private int undone = -1;

  Row(SourceRows table, SeenRow seen, int place) {
    this.seen = seen;
    this.table = table;
    source = seen.source();
    this.place = place;
    cells = seen.cells();
    texts = new String[table.columns.size()];
    filled = new String[texts.length];
    for (int column = 0; column < texts.length; column++) {
      put(column, cells[column]);
    }
  }

  private void put(int column, @Nullable Object value) {
    String text = Values.textOrNull(value);
    texts[column] = text;
    filled[column] = text == null || text.isBlank() ? null : text;
  }

  /** The cell as text, whatever the column's type. */
  public @Nullable String text(int column) {
    return texts[column];
  }

  /** As {@link #text}, and null for a cell of nothing but spaces. */
  public @Nullable String filled(int column) {
    return filled[column];
  }

  /**
   * The row's position in the sample if the sample is the whole table, and else -1. It is also -1
   * when a row is shown once more with a repaired cell's old value, which the sample does not hold.
   */
  public int place() {
    return place;
  }

  /** The row's name, which has the source's values. */
  public RowKey key() {
    return table.key(source);
  }

  /** What {@link SourceRows#key} gives for this row of {@link Subject#scan}. */
  public RowKey repairedKey() {
    return table.key(cells);
  }

  /** By column, the standing rule that has failed on the cell. */
  public Map<Integer, StandingRule> failedRules() {
    return seen.failed();
  }

  public void doubt(int column, Doubt doubt) {
    doubts.computeIfAbsent(column, unused -> new ArrayList<>()).add(doubt);
  }

  /** Puts the cell among the {@link #findings}, with or without doubts. */
  public void mention(int column, List<Doubt> own) {
    doubts.computeIfAbsent(column, unused -> new ArrayList<>()).addAll(own);
  }

  /** The cells that have been doubted. */
  public List<Finding> findings() {
    if (doubts.isEmpty()) {
      return List.of();
    }
    RowKey key = key();
    long rowHash = SourceRow.fingerprint(Arrays.asList(source).subList(0, texts.length));
    Long fileRow = source.length > texts.length ? (Long) source[texts.length] : null;
    UnaryOperator<String> ids = Cell.ids(table.name, key);
    List<Finding> findings = new ArrayList<>(doubts.size());
    doubts.forEach(
        (column, own) ->
            findings.add(
                new Finding(
                    new Cell(table.name.column(table.columns.get(column)), key),
                    ids.apply(table.columns.get(column)),
                    rowHash,
                    fileRow,
                    texts[column],
                    1,
                    own)));
    return findings;
  }

  /** The columns in which a repair has changed the source's value. */
  int[] repairedColumns() {
    if (Arrays.equals(source, cells)) {
      return NONE;
    }
    return IntStream.range(0, texts.length)
        .filter(
            column ->
                !Objects.equals(source[column], cells[column])
                    && !seen.changedBy().containsKey(column))
        .toArray();
  }

  /** The row with the source's value in that column, and without doubts. */
  Row before(int column) {
    Row before = new Row(table, seen, -1);
    before.put(column, source[column]);
    before.undone = column;
    return before;
  }

  /**
   * Keeps the doubts about the unrepaired cells that pass the test. A row from {@link #before}
   * keeps just those about its old value.
   */
  void keepDoubts(BiPredicate<Integer, List<Doubt>> test) {
    if (undone >= 0) {
      doubts.keySet().retainAll(Set.of(undone));
    } else if (isDoubted()) {
      int[] repaired = repairedColumns();
      doubts
          .entrySet()
          .removeIf(
              cell ->
                  Ints.contains(repaired, cell.getKey())
                      || !test.test(cell.getKey(), cell.getValue()));
    }
  }

  boolean isDoubted() {
    return !doubts.isEmpty();
  }
}
