package io.civilizer.adapters.files.layout;

import io.civilizer.adapters.files.inference.DateSpelling;
import io.civilizer.adapters.files.inference.NumberSpelling;
import io.civilizer.adapters.files.inference.TimeSpelling;
import io.civilizer.adapters.files.inference.WideDigits;
import io.civilizer.adapters.files.read.CellShape;
import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.core.text.Text;
import java.util.regex.Pattern;

/** What a cell holds, as far as that tells data from labels. */
enum CellLook {
  NOTHING,
  LABEL,
  NUMBER,
  DATE,
  TRUTH,
  ADDRESS;

  private static final Pattern MAIL_OR_URL = Pattern.compile("[^\\s@]++@\\S+\\.\\w+|https?://\\S+");

  /** How tables mark a figure that is withheld or missing. */
  private static final Pattern FILLER = Pattern.compile("[-–—.*:…]+");

  static CellLook of(RecordCells record, int column) {
    long shape = record.shape(column);
    if (shape != CellShape.OTHER && shape != CellShape.WORD) {
      return CellShape.isNumber(shape) ? NUMBER : DATE;
    }
    String cell = WideDigits.narrow(record.get(column).strip());
    if (Text.isNullMarker(cell) || (shape != CellShape.WORD && FILLER.matcher(cell).matches())) {
      return NOTHING;
    } else if (shape != CellShape.WORD && NumberSpelling.looksLikeOne(cell)) {
      return NUMBER;
    } else if (DateSpelling.looksLikeOne(cell) || TimeSpelling.looksLikeOne(cell)) {
      return DATE;
    } else if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
      return TRUTH;
    }
    return (cell.contains("@") || cell.contains("://")) && MAIL_OR_URL.matcher(cell).matches()
        ? ADDRESS
        : LABEL;
  }
}
