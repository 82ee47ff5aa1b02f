package io.civilizer.adapters.files.delimited;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Doubles;
import io.civilizer.adapters.files.layout.TableLayout;
import io.civilizer.adapters.files.read.FileOptions;
import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.adapters.files.read.RecordReader;
import io.civilizer.adapters.files.read.TextFiles;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses the dialect that cuts the start of a file most evenly. */
final class DialectChoice {
  /**
   * The candidate delimiters. The first wins a tie, and the comma is last because it is the only
   * one that is common within cells.
   */
  private static final List<Character> DELIMITERS = List.of('\t', ';', '|', ',');

  /**
   * A delimiter fits well if this share of the rows is split by it into at most the usual number of
   * cells. The other rows may be notes.
   */
  private static final double EVEN = 0.7;

  private static final int PROBED_CHARACTERS = 1 << 17;
  private static final int PROBED_RECORDS = 200;
  private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=(.)\"?[ ,;\t]*(\r\n?|\n)");

  /** A line that is one number with commas, or in which a space follows each comma. */
  private static final Pattern ONE_VALUE =
      Pattern.compile("[-\\p{Sc}\\d.,]*\\d ?[\\p{Sc}%]?|(?:[^,]++|, )*+");

  /** A line of digits and spaces, which may be one grouped number. */
  private static final Pattern SPACED_NUMBER = Pattern.compile("[-+(]?\\d[-\\d ()/]*");

  private final Path file;
  private final FileOptions options;
  private final String head;

  private DialectChoice(Path file, FileOptions options, String head) {
    this.file = file;
    this.options = options;
    this.head = head;
  }

  /** The first records as a dialect cuts them, and whether it then met a misplaced quote. */
  private record Probe(List<RecordCells> records, boolean isMalformed, boolean isTooLarge) {}

  static CsvDialect of(Path file, FileOptions options) {
    Charset encoding = TextFiles.of(file, options);
    long skip = requireNonNullElse(options.skip(), 0);
    String first = head(file, encoding, 0);
    Matcher hint = EXCEL_HINT.matcher(first);
    Character delimiter = options.delimiter();
    if (hint.lookingAt()) {
      skip = Math.max(skip, 1);
      delimiter = requireNonNullElse(delimiter, hint.group(1).charAt(0));
    }
    return new DialectChoice(file, options, skip == 0 ? first : head(file, encoding, skip))
        .choose(encoding, delimiter, skip);
  }

  private CsvDialect choose(Charset encoding, @Nullable Character given, long skip) {
    if (given != null) {
      return quoting(encoding, given, skip);
    }
    CsvDialect best = null;
    double bestScore = 0;
    for (char candidate : DELIMITERS) {
      if (head.indexOf(candidate) >= 0) {
        CsvDialect dialect = quoting(encoding, candidate, skip);
        double score = score(dialect);
        if (score > bestScore) {
          best = dialect;
          bestScore = score;
        }
      }
    }
    if (best != null) {
      return best;
    }
    CsvDialect spaced = quoting(encoding, ' ', skip);
    return isSpacedTable(spaced) ? spaced : quoting(encoding, CsvDialect.NONE, skip);
  }

  /** The usual quotes, unless the cells are in others or cannot be read with them. */
  private CsvDialect quoting(Charset encoding, char delimiter, long skip) {
    Character given = options.quote();
    char quote = given != null ? given : isSingleQuoted(delimiter) ? '\'' : '"';
    boolean padded =
        delimiter == ' ' ? head.contains("  ") || head.startsWith(" ") : isPadded(delimiter, quote);
    CsvDialect usual = new CsvDialect(encoding, delimiter, quote, false, padded, skip);
    if (quote != '"' || head.indexOf('"') < 0 || !probe(usual).isMalformed()) {
      return usual;
    }
    CsvDialect escaped = new CsvDialect(encoding, delimiter, quote, true, padded, skip);
    return head.contains("\\\"") && !probe(escaped).isMalformed() ? escaped : usual;
  }

  /** Whether most lines have cells in single quotes, and no cell is in double quotes. */
  private boolean isSingleQuoted(char delimiter) {
    if (head.indexOf('\'') < 0) {
      return false;
    }
    Pattern whole = wholeCells(delimiter, '\'');
    List<String> lines =
        head.lines().filter(line -> !line.isBlank()).limit(PROBED_RECORDS).toList();
    long quoted =
        lines.stream()
            .filter(line -> line.indexOf('\'') >= 0 && whole.matcher(line).find())
            .count();
    boolean isHeaderQuoted =
        !lines.isEmpty() && whole.matcher(lines.get(0)).replaceAll("").isBlank();
    // A header may be without quotes, and so may a row of numbers.
    boolean areRowsQuoted = lines.size() > 2 && quoted >= lines.size() - 1;
    return quoted > 0
        && (isHeaderQuoted
            || areRowsQuoted
            || (quoted >= EVEN * lines.size() && whole.matcher(lines.get(0)).find()))
        && !wholeCells(delimiter, '"').matcher(head).find();
  }

  private static Pattern wholeCells(char delimiter, char quote) {
    String mark = Pattern.quote(String.valueOf(delimiter));
    return Pattern.compile(
        "(?m)(^|"
            + mark
            + ")( *+)"
            + "Q(?:[^Q]++|QQ)*+Q".replace('Q', quote)
            + "(?= *(?:"
            + mark
            + "|$))");
  }

  private Probe probe(CsvDialect dialect) {
    List<RecordCells> probed = new ArrayList<>();
    try (RecordReader records =
        new CsvRecords(file, dialect, options.limits(), new StringReader(head))) {
      for (RecordCells record = records.next();
          record != null && probed.size() < PROBED_RECORDS;
          record = records.next()) {
        probed.add(record.copy());
      }
      return new Probe(probed, false, false);
    } catch (CivilizerException fault) {
      // The error may only come from cutting off the probed text.
      boolean isCutOff = head.length() >= PROBED_CHARACTERS && probed.size() > 1;
      return new Probe(probed, !isCutOff, fault.state() == SqlState.LIMIT_EXCEEDED);
    }
  }

  /**
   * Whether spaces cut every line alike into quoted cells or numbers. Names, dates with times and
   * phone numbers have spaces too.
   */
  private boolean isSpacedTable(CsvDialect dialect) {
    Probe probe = probe(dialect);
    List<RecordCells> records = probe.records();
    if (probe.isMalformed() || records.size() < 3) {
      return false;
    }
    // The last record may be cut off.
    List<RecordCells> rows =
        records.subList(1, records.size() - (head.length() < PROBED_CHARACTERS ? 0 : 1));
    int width = rows.get(0).extent();
    int header = records.get(0).extent();
    boolean isQuoted = head.lines().findFirst().orElse("").matches("\"[^\"]*\"( +\"[^\"]*\")+");
    long numbers =
        IntStream.range(0, width)
            .filter(
                column -> rows.stream().allMatch(row -> Doubles.tryParse(row.get(column)) != null))
            .count();
    return header > 1
        && (header == width || header == width - 1)
        && rows.stream().allMatch(row -> row.extent() == width)
        && (isQuoted
            || (numbers >= (header > 2 && header == width ? 1 : 2)
                && !head.lines()
                    .skip(1)
                    .limit(PROBED_RECORDS)
                    .allMatch(SPACED_NUMBER.asMatchPredicate())));
  }

  /**
   * Scores how evenly the dialect splits the records; 0 if the file is better read as one column.
   */
  private double score(CsvDialect dialect) {
    Probe probe = probe(dialect);
    if (probe.isTooLarge()) {
      return 1;
    }
    List<Integer> widths = probe.records().stream().map(RecordCells::size).toList();
    List<Boolean> prose =
        probe.records().stream()
            .map(record -> dialect.delimiter() == ',' && isSpaced(record))
            .toList();
    // Misplaced quotes suggest the wrong delimiter.
    boolean malformed = probe.isMalformed();
    List<Integer> cut = widths.stream().filter(width -> width > 1).toList();
    if (cut.isEmpty()) {
      return 0;
    }
    if (widths.get(0) == 1
        && (3 * cut.size() < widths.size() || cut.size() < 2 || isOneColumn(dialect.delimiter()))) {
      return 0;
    }
    int usual = TableLayout.commonest(cut);
    int start = 0;
    while (start < widths.size() - 1
        && (widths.get(start) < usual
            || (prose.get(start) && 2 * Collections.frequency(prose, true) < cut.size())
            || (widths.get(start + 1) == 1 && start + 2 < widths.size()))) {
      start++;
    }
    List<Integer> table = widths.subList(start, widths.size());
    double even =
        table.stream().filter(width -> width > 1 && width <= usual).count() / (double) table.size();
    // Prefer the delimiter whose table starts earliest: a character within the cells may split the
    // rows evenly too, but not the header.
    return !malformed && even >= EVEN && 3 * table.size() >= widths.size()
        ? 2 + 1.0 / (1 + start)
        : (double) cut.size() / widths.size() / (malformed ? 2 : 1);
  }

  /** Whether a space follows each delimiter, as it does a comma in a sentence. */
  private static boolean isSpaced(RecordCells record) {
    return record.size() > 1
        && IntStream.range(1, record.size()).allMatch(index -> record.get(index).startsWith(" "));
  }

  private boolean isOneColumn(char delimiter) {
    List<String> lines = head.lines().limit(PROBED_RECORDS).toList();
    return delimiter == ','
        && lines.stream().allMatch(line -> ONE_VALUE.matcher(line).matches())
        && lines.stream().noneMatch(line -> line.matches("\\d+,\\d+,(\\d{1,2}|\\d{4,})(,.*)?"));
  }

  /**
   * Whether spaces after a delimiter are padding: one follows every delimiter, or stands before a
   * cell's opening quote.
   */
  private boolean isPadded(char delimiter, char quote) {
    // A pattern takes long over the whole head, so plain searches rule out what they can.
    if (mayStartCell(" " + quote, delimiter)
        && wholeCells(delimiter, quote)
            .matcher(head)
            .results()
            .anyMatch(cell -> !cell.group(2).isEmpty())) {
      return true;
    } else if (!head.contains(delimiter + " ")) {
      return false;
    }
    int firstQuote = head.indexOf(quote);
    if (hasUnpadded(firstQuote < 0 ? head : head.substring(0, firstQuote), delimiter)) {
      return false;
    }
    String unquoted =
        mayStartCell(String.valueOf(quote), delimiter)
            ? wholeCells(delimiter, quote).matcher(head).replaceAll("$1$2x")
            : head;
    return unquoted.contains(delimiter + " ") && !hasUnpadded(unquoted, delimiter);
  }

  private static boolean hasUnpadded(String text, char delimiter) {
    for (int at = text.indexOf(delimiter); at >= 0; at = text.indexOf(delimiter, at + 1)) {
      if (at + 1 < text.length() && " \t\n\013\f\r".indexOf(text.charAt(at + 1)) < 0) {
        return true;
      }
    }
    return false;
  }

  /** False if the text nowhere has only spaces between it and a delimiter or a line's start. */
  private boolean mayStartCell(String text, char delimiter) {
    for (int at = head.indexOf(text); at >= 0; at = head.indexOf(text, at + 1)) {
      int before = at - 1;
      while (before >= 0 && head.charAt(before) == ' ') {
        before--;
      }
      char c = before < 0 ? '\n' : head.charAt(before);
      if (c == delimiter || c < ' ' || c > '~') {
        return true;
      }
    }
    return false;
  }

  private static String head(Path file, Charset encoding, long skip) {
    try (BufferedReader text = TextFiles.open(file, encoding)) {
      CsvRecords.skipLines(text, skip);
      StringBuilder head = new StringBuilder();
      char[] block = new char[8192];
      for (int length = text.read(block);
          length > 0 && head.length() < PROBED_CHARACTERS;
          length = text.read(block)) {
        head.append(block, 0, length);
      }
      return head.toString();
    } catch (IOException failure) {
      throw TextFiles.explain(file, encoding, failure);
    }
  }
}
