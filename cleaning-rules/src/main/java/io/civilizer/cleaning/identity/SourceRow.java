package io.civilizer.cleaning.identity;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/** A row as its source has it, in the source's own types. Identical rows are equal. */
public final class SourceRow {
  private final TableSchema table;
  private final List<@Nullable Object> values;
  private final long number;
  private final @Nullable String[] plain;

  /** From a row of {@link #scan}. */
  SourceRow(TableSchema table, Object[] cells) {
    int width = table.columns().size();
    this.table = table;
    values = Arrays.asList(cells).subList(0, width);
    number = cells.length > width ? (Long) cells[width] : 0;
    plain = new String[width];
  }

  /** The row whose first cells have these texts. */
  public static SourceRow of(TableSchema stored, List<@Nullable String> texts) {
    Object[] cells = new Object[stored.columns().size()];
    for (int column = 0; column < cells.length; column++) {
      String text = texts.get(column);
      if (text != null) {
        cells[column] = requireNonNull(Values.parse(text, stored.columns().get(column).type()));
      }
    }
    return new SourceRow(stored, cells);
  }

  /** The row that has these values in the types of {@code widened}. */
  public static SourceRow narrowed(
      TableSchema stored, TableSchema widened, List<@Nullable Object> values) {
    Object[] cells = values.toArray();
    for (int column = 0; column < cells.length; column++) {
      ColumnType type = stored.columns().get(column).type();
      if (cells[column] != null && !type.equals(widened.columns().get(column).type())) {
        cells[column] =
            Objects.requireNonNullElse(
                Values.parse(Values.text(cells[column]), type), cells[column]);
      }
    }
    return new SourceRow(stored, cells);
  }

  /** A builder that holds the table in its source's types and, for a file, each row's number. */
  static RelBuilder scan(TableSchema stored, Queries queries) {
    RelBuilder plan = queries.builder();
    SourceScan scan = new SourceScan(plan.getCluster(), stored);
    return plan.push(stored.isFile() ? scan.numbered() : scan);
  }

  public @Nullable Object value(int column) {
    return values.get(column);
  }

  public List<@Nullable String> texts() {
    return values.stream().map(Values::textOrNull).toList();
  }

  public RowKey key(List<String> columns) {
    return RowKey.of(columns, valuesOf(columns));
  }

  /** Whether the cell has the value of that text. */
  public boolean holds(int column, @Nullable String text) {
    return KnownValue.of(text, table.columns().get(column).type()).isIn(this, column);
  }

  /** The {@link #fingerprint(List)} of the cells of those columns. */
  public long fingerprintOf(List<String> columns) {
    return fingerprint(valuesOf(columns));
  }

  /** The fingerprint of all its cells, as {@code row_hash} shows it. */
  public String hash() {
    return HexFormat.of().toHexDigits(fingerprint());
  }

  long fingerprint() {
    return fingerprint(values);
  }

  /** Its place in its file, from 1, or else 0. */
  public long number() {
    return number;
  }

  @Nullable String plain(int column) {
    if (plain[column] == null) {
      plain[column] = CellTexts.plain(values.get(column));
    }
    return plain[column];
  }

  private List<@Nullable Object> valuesOf(List<String> columns) {
    List<@Nullable Object> chosen = new ArrayList<>();
    columns.forEach(column -> chosen.add(value(table.require(column))));
    return chosen;
  }

  boolean isText(int column) {
    return table.columns().get(column).type().isText();
  }

  /** Each column's {@link CellTexts#plain} form. */
  public Map<String, @Nullable String> byColumn() {
    Map<String, @Nullable String> members = new LinkedHashMap<>();
    for (int column = 0; column < plain.length; column++) {
      members.put(table.columns().get(column).name(), plain(column));
    }
    return members;
  }

  /** A hash of the values, which a change of type between numbers leaves as it is. */
  public static long fingerprint(List<? extends @Nullable Object> values) {
    Hasher hash = Hashing.murmur3_128().newHasher();
    for (Object value : values) {
      String text = CellTexts.plain(value);
      hash.putInt(text == null ? -1 : text.length()).putUnencodedChars(Strings.nullToEmpty(text));
    }
    return hash.hash().asLong();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SourceRow that
        && IntStream.range(0, plain.length)
            .allMatch(column -> Objects.equals(plain(column), that.plain(column)));
  }

  @Override
  public int hashCode() {
    return IntStream.range(0, plain.length)
        .reduce(0, (hash, column) -> 31 * hash + Objects.hashCode(plain(column)));
  }
}
