package io.civilizer.adapters.files.inference;

import io.civilizer.adapters.files.inference.CellParser.Written;
import io.civilizer.adapters.files.read.CellShape;
import io.civilizer.adapters.files.read.FileOptions;
import io.civilizer.adapters.files.read.JsonArrays;
import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.util.BitSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives a column a number or date type only if every cell fits it, and in only one way. */
public final class TypeInference {
  final OrderEvidence dateOrder = new OrderEvidence();

  private final FileOptions options;

  /** The cells that are numbers whatever the decimal mark. */
  private final NumberSpelling exact = new NumberSpelling('.');

  private final NumberSpelling point = new NumberSpelling('.');
  private final NumberSpelling comma = new NumberSpelling(',');
  private final DateSpelling dates;
  private final TimeSpelling times;
  private final DottedCodes codes = new DottedCodes();

  /** The forms of {@link CellShape} that a cell has had. Another cell of one tells nothing new. */
  private final BitSet forms = new BitSet();

  private @Nullable TypeInference elements;
  private boolean byPoint;
  private boolean byComma;
  private boolean asDate = true;
  private boolean asTime = true;
  private boolean asTruth = true;
  private boolean asArray = true;
  private boolean filled;
  private boolean valued;
  private boolean padded;
  private boolean wide;
  private boolean isMarkInDoubt;
  private String example = "";

  public TypeInference(FileOptions options) {
    this.options = options;
    dates = new DateSpelling(options.dates(), options.century());
    times = new TimeSpelling(options.shortTimesAreMinutes());
    byPoint = !Objects.equals(options.decimal(), ',');
    byComma = !Objects.equals(options.decimal(), '.');
  }

  /** Takes in the column's cells, and what they tell of the order of dates. */
  void addAll(RecordCells[] rows, int column) {
    boolean isSettled = filled && isText();
    for (RecordCells row : rows) {
      long shape = row.shape(column);
      if (shape == CellShape.OTHER) {
        dateOrder.add(row, column);
      }
      if (isSettled) {
        continue;
      }
      // With a compact date format, a number's digits tell whether it is a date.
      if (shape == CellShape.OTHER
          || shape == CellShape.WORD
          || !forms.get(CellShape.form(shape))
          || (asDate && CellShape.isNumber(shape))) {
        forms.set(CellShape.form(shape));
        add(row, column);
      } else if (byPoint && codes.isOpen()) {
        codes.add(row.chars(), row.start(column), row.end(column));
      }
    }
  }

  public void add(RecordCells row, int column) {
    if (row.isNull(column)) {
      return;
    }
    char[] text = row.chars();
    int from = row.start(column);
    int to = row.end(column);
    while (from < to && RecordCells.isSpace(text[from])) {
      from++;
    }
    while (from < to && RecordCells.isSpace(text[to - 1])) {
      to--;
    }
    RecordCells.Origin origin = row.origin(column);
    filled |= from < to || origin != RecordCells.Origin.WRITTEN;
    padded |= to - from != row.end(column) - row.start(column);
    if (origin == RecordCells.Origin.TEXT) {
      byPoint = byComma = asDate = asTime = asTruth = asArray = false;
    } else if (origin == RecordCells.Origin.ARRAY) {
      addArray(row.get(column));
    } else if (from == to
        || (to - from <= 4
            && !Character.isDigit(text[to - 1])
            && Text.isNullMarker(row.get(column)))) {
      padded = true;
      if (origin == RecordCells.Origin.STRING) {
        byPoint = byComma = asTruth = asArray = false;
      }
    } else if (WideDigits.isWide(text[from]) || WideDigits.isWide(text[to - 1])) {
      wide = true;
      addValue(
          WideDigits.narrow(new String(text, from, to - from)).toCharArray(), 0, to - from, origin);
    } else {
      addValue(text, from, to, origin);
    }
  }

  /** After {@link #settle}: whether the column stays text for want of a decimal mark. */
  boolean isMarkInDoubt() {
    return isMarkInDoubt;
  }

  /** Whether any cell holds anything. */
  boolean isFilled() {
    return filled;
  }

  /** The decimal mark, if the column can be read with only one. */
  Optional<Character> provenMark() {
    NumberSpelling only = byPoint ? point : comma;
    return byPoint != byComma && only.punctuated && !only.typeWith(exact).isText()
        ? Optional.of(only.mark)
        : Optional.empty();
  }

  /**
   * Decides, after the last row.
   *
   * @param marks those that the file's other columns prove
   * @param warnings is told why a column stays text, where an option would type it
   */
  public CellParser settle(Set<Character> marks, char delimiter, Consumer<String> warnings) {
    CellParser parser = settleNarrow(marks, delimiter, warnings);
    return wide && !parser.type().isText()
        ? new CellParser(
            parser.type(),
            cell -> parser.respell().apply(WideDigits.narrow(cell)),
            Written.OTHERWISE)
        : parser;
  }

  private CellParser settleNarrow(Set<Character> marks, char delimiter, Consumer<String> warnings) {
    if (!valued || isText()) {
      return CellParser.TEXT;
    } else if (elements != null) {
      ColumnType element = elements.settle(Set.of(), delimiter, warnings).type();
      return new CellParser(
          ColumnType.arrayOf(
              element.isDateOrTimestamp()
                      || element.equals(ColumnType.TIME)
                      || element.equals(ColumnType.INTERVAL)
                  ? ColumnType.TEXT
                  : element),
          array -> JsonArrays.ofTexts(array, options.limits()),
          Written.OTHERWISE);
    } else if (asDate) {
      return settleDates(warnings);
    } else if (asTime) {
      ColumnType type = times.type(warnings);
      return type == null
          ? CellParser.TEXT
          : new CellParser(
              type, times::canonical, written(times.respelled || !type.equals(ColumnType.TIME)));
    } else if (asTruth) {
      return new CellParser(ColumnType.BOOLEAN, cell -> cell, written(false));
    }
    NumberSpelling spelling =
        byPoint && byComma && point.punctuated
            ? likelier(marks, delimiter)
            : byPoint ? point : comma;
    if (spelling == null) {
      isMarkInDoubt = true;
      warnings.accept(
          "stays text, because "
              + Values.display(example)
              + " may have a decimal mark or a thousands separator. The option decimal=point or"
              + " decimal=comma settles it.");
      return CellParser.TEXT;
    }
    Optional<String> code =
        spelling.mark == '.' && options.decimal() == null ? codes.collision() : Optional.empty();
    if (code.isPresent()) {
      warnings.accept(
          "stays text, because as a number "
              + Values.display(code.get())
              + " would equal another of its values. The option decimal=point makes numbers of"
              + " them.");
      return CellParser.TEXT;
    }
    ColumnType type = spelling.typeWith(exact);
    return type.isText()
        ? CellParser.TEXT
        : new CellParser(
            type, spelling::canonical, padded ? Written.OTHERWISE : spelling.written());
  }

  private Written written(boolean respelled) {
    return padded || respelled ? Written.OTHERWISE : Written.CANONICALLY;
  }

  private boolean isText() {
    return options.allText() || !(byPoint || byComma || asDate || asTime || asTruth || asArray);
  }

  private void addValue(char[] text, int from, int to, RecordCells.Origin origin) {
    valued = true;
    asArray = false;
    if (origin == RecordCells.Origin.STRING) {
      byPoint = byComma = asTruth = false;
    }
    if (byPoint) {
      codes.add(text, from, to);
    }
    if ((byPoint || byComma) && !exact.addPlainInteger(text, from, to)) {
      if (origin != RecordCells.Origin.EXACT) {
        byPoint = byPoint && point.add(text, from, to, false);
        byComma = byComma && comma.add(text, from, to, false);
        example =
            example.isEmpty() && point.punctuated ? new String(text, from, to - from) : example;
      } else if (!exact.add(text, from, to, true)) {
        byPoint = byComma = false;
      }
    }
    // An exact cell is never converted, so a number such as 20240131 must not count as a compact
    // date.
    asDate =
        asDate
            && (origin != RecordCells.Origin.EXACT || to - from > 8)
            && dates.add(text, from, to);
    if (asTime || asTruth) {
      String cell = new String(text, from, to - from);
      asTime = asTime && times.add(cell);
      asTruth = asTruth && (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false"));
    }
  }

  private void addArray(String json) {
    valued = true;
    byPoint = byComma = asDate = asTime = asTruth = false;
    if (asArray) {
      TypeInference inference = elements == null ? new TypeInference(options) : elements;
      elements = inference;
      RecordCells element = new RecordCells(options.limits());
      JsonArrays.forEach(
          json,
          options.limits(),
          (text, origin) -> {
            element.clear(0);
            element.add(text, origin);
            inference.add(element, 0);
          });
    }
  }

  private CellParser settleDates(Consumer<String> warnings) {
    Optional<String> ambiguity = dates.ambiguity();
    if (ambiguity.isPresent()) {
      warnings.accept(
          "stays text, because no value tells which part of "
              + Values.display(ambiguity.get())
              + " is the day. An option such as date_format=dd/MM/yyyy or date_format=MM/dd/yyyy"
              + " settles it.");
      return CellParser.TEXT;
    }
    String shortYear = dates.shortYear;
    if (shortYear != null) {
      warnings.accept(
          "has years of two digits, so "
              + Values.display(shortYear)
              + " is read as "
              + dates.canonical(shortYear)
              + ", between "
              + dates.century
              + " and "
              + (dates.century + 99)
              + ". An option such as century=1900 or century=2000 settles it.");
    }
    return new CellParser(dates.type(), dates::canonical, written(dates.respelled));
  }

  /**
   * Chooses the decimal mark for a column such as 1,234 that either mark can read; null if nothing
   * decides. Files with a decimal comma usually have semicolons as delimiters, and files with a
   * decimal point have commas.
   */
  private @Nullable NumberSpelling likelier(Set<Character> marks, char delimiter) {
    if (marks.equals(Set.of('.'))) {
      return point;
    } else if (marks.equals(Set.of(','))) {
      return delimiter == ',' && !point.respelled ? null : comma;
    } else if (example.contains(".")
        && (point.currency != 0 || (point.trailingZero && !exact.isEmpty()))) {
      // The point may be a thousands separator: money rarely has three decimals, and a column that
      // writes 1.200 as a decimal would write 950 as 950.000.
      return delimiter == ';' && marks.isEmpty() ? comma : null;
    } else if (point.currency != 0) {
      return marks.isEmpty() ? point : null;
    } else if (!point.respelled) {
      return delimiter == ';' ? null : point;
    }
    return !marks.isEmpty()
        ? null
        : delimiter == ',' ? point : delimiter == ';' && !example.contains(".") ? comma : null;
  }
}
