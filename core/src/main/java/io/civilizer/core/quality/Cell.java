package io.civilizer.core.quality;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.type.Values;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One cell of a source's table. Its id is three hashes: of the table, of the row and of the cell.
 * So an id is the same in every process, and leads back to its cell even when the index is gone.
 */
public record Cell(ColumnName column, RowKey row) {
  private static final int TABLE_TAG = 4;
  private static final int ROW_TAG = 6;
  private static final int CELL_TAG = 10;
  private static final BaseEncoding DIGITS = BaseEncoding.base32Hex().lowerCase();

  public String id() {
    return ids(column.table(), row).apply(column.column());
  }

  /** Gives the id of the row's cell in each column, for less than each would cost alone. */
  public static UnaryOperator<String> ids(TableName table, RowKey row) {
    Map<String, @Nullable String> texts = row.texts();
    String prefix = idPrefix(table) + tag(ROW_TAG, texts);
    return column -> prefix + tag(CELL_TAG, List.of(table.schema(), table.table(), column, texts));
  }

  /** Whether the text has the form of an id. */
  public static boolean isId(String text) {
    return text.matches("[0-9a-v]{" + (TABLE_TAG + ROW_TAG + CELL_TAG) + "}");
  }

  /** What the ids of the table's cells start with. */
  public static String idPrefix(TableName table) {
    return tag(TABLE_TAG, List.of(table.schema(), table.table()));
  }

  /** Whether the id, which is of the row's table, may be of one of the row's cells. */
  public static boolean isInRow(String id, RowKey row) {
    return id.startsWith(tag(ROW_TAG, row.texts()), TABLE_TAG);
  }

  private static String tag(int length, Object content) {
    return DIGITS
        .encode(
            Hashing.sha256().hashBytes(Values.json(content).getBytes(UTF_8)).asBytes(), 0, length)
        .substring(0, length);
  }
}
