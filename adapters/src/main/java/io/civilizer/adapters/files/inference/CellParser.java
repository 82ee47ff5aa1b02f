package io.civilizer.adapters.files.inference;

import com.google.common.base.CharMatcher;
import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A column's type, and how its cells are converted to the canonical text that {@link Values#parse}
 * reads.
 */
public record CellParser(ColumnType type, UnaryOperator<String> respell, Written written) {
  /** How all of a column's cells are written. */
  public enum Written {
    CANONICALLY,
    /** Numbers that are canonical without their commas, as 1,234.5 is. */
    WITH_GROUPS,
    /** Numbers that are canonical without their points and with one for the comma, as 1.234,5. */
    WITH_DECIMAL_COMMA,
    OTHERWISE
  }

  static final CellParser TEXT = new CellParser(ColumnType.TEXT, cell -> cell, Written.CANONICALLY);

  /** A sheet's numbers among such text are spelled as it is, so that one mark reads them all. */
  static final CellParser TEXT_WITH_COMMAS =
      new CellParser(
          ColumnType.TEXT,
          cell -> cell.matches("-?\\d+\\.\\d+") ? cell.replace('.', ',') : cell,
          Written.CANONICALLY);

  /** The value of a stripped cell of a delimited file; null if it spells none. */
  public @Nullable Object value(String cell) {
    return Values.parse(respell.apply(cell), type);
  }

  /** The value of what {@link #text} gave. */
  public @Nullable Object parse(@Nullable String text) {
    return text == null ? null : Values.parse(text, type);
  }

  public boolean hasDecimalComma() {
    return type.isNumber() && respell.apply("0,5").equals("0.5");
  }

  /** Null for NULL. */
  public @Nullable String text(RecordCells row, int column) {
    if (row.isNull(column)) {
      return null;
    }
    String cell = row.get(column);
    boolean isExact = row.origin(column) == RecordCells.Origin.EXACT;
    if (type.isText() || isExact) {
      return type.isText() && isExact ? respell.apply(cell) : cell;
    }
    if (type.isApproximate() && row.origin(column) == RecordCells.Origin.STRING) {
      // JSON has no other way to write NaN.
      return cell;
    }
    String stripped = CharMatcher.whitespace().trimFrom(cell);
    return Text.isNullMarker(stripped)
        ? null
        : written == Written.CANONICALLY ? stripped : respell.apply(stripped);
  }
}
