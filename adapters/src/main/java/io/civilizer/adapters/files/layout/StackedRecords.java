package io.civilizer.adapters.files.layout;

import io.civilizer.adapters.files.read.FileOptions;
import io.civilizer.adapters.files.read.RecordCells;
import io.civilizer.adapters.files.read.RecordReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A file's records, one table at a time, where several tables stand below each other. */
final class StackedRecords implements RecordReader {
  /** The most lines of notes and titles between two tables. */
  private static final int MOST_BETWEEN = 40;

  /** The records from a header on that are looked at, to tell whether they are a table. */
  private static final int PEEKED = 24;

  private final RecordReader records;
  private final FileOptions options;
  private final boolean mayBeStacked;
  private final List<RecordCells> ahead = new ArrayList<>();

  /** The first records of the present table. */
  private final List<RecordCells> head = new ArrayList<>();

  private long headCharacters;
  private @Nullable TableBoundary boundary;
  private int index;
  private long count;
  private long gaps;

  /** The records of {@link #ahead} that are known to belong to the present table. */
  private int cleared;

  /** Whether the next table starts after those. */
  private boolean ends;

  private boolean exhausted;

  StackedRecords(RecordReader records, FileOptions options) {
    this.records = records;
    this.options = options;
    mayBeStacked = options.footer() == null && !Objects.equals(options.header(), 0);
  }

  @Override
  public @Nullable RecordCells next() {
    if (cleared == 0 && !ends) {
      if (ahead.isEmpty()) {
        RecordCells record = exhausted ? null : records.next();
        exhausted = record == null;
        if (record == null || !mayEndTable(record)) {
          return record == null ? null : pass(record);
        }
        ahead.add(record.copy());
      }
      lookAhead();
    }
    if (cleared == 0) {
      return null;
    }
    cleared--;
    return pass(ahead.remove(0));
  }

  /** Moves past the rest of the present table; false if it was the last. */
  boolean nextTable() {
    while (next() != null) {
      // Only its end is of interest.
    }
    boolean hasNext = ends;
    ends = false;
    head.clear();
    boundary = null;
    headCharacters = count = gaps = 0;
    index++;
    return hasNext;
  }

  /** Reads the present table's first records, and judges by them. */
  TableLayout layout() {
    while (!isHeadFull() && next() != null) {
      // Each is added to the head.
    }
    return TableLayout.detect(head, options, index);
  }

  /** The records of the present table that {@link #layout} has read. */
  List<RecordCells> head() {
    return head;
  }

  /** After a table's last record: the line on which another table starts, or 0. */
  long nextTableLine() {
    return ends && cleared == 0 ? ahead.get(0).line : 0;
  }

  @Override
  public List<String> warnings() {
    return records.warnings();
  }

  @Override
  public void close() {
    records.close();
  }

  private RecordCells pass(RecordCells record) {
    gaps += record.afterGap && count > 0 ? 1 : 0;
    count++;
    if (!isHeadFull()) {
      head.add(record.copy());
      headCharacters += record.characters();
    }
    return record;
  }

  private boolean isHeadFull() {
    return head.size() == TableLayout.HEAD_RECORDS
        || (headCharacters > TableLayout.HEAD_CHARACTERS && head.size() > 2);
  }

  /** Only a blank line or a title sets two tables apart. */
  private boolean mayEndTable(RecordCells record) {
    return mayBeStacked && count > 1 && (record.afterGap || record.filled(2) < 2);
  }

  /** Decides on the first record that is held, and on the lines of one cell that follow it. */
  private void lookAhead() {
    cleared = 1;
    if (!mayEndTable(ahead.get(0))) {
      return;
    }
    int top = 0;
    while (top < MOST_BETWEEN && peek(top) && ahead.get(top).filled(2) < 2) {
      top++;
    }
    if (top == MOST_BETWEEN || !peek(top + 1) || !TableBoundary.mayBeHeader(ahead.get(top))) {
      cleared = Math.max(1, top);
      return;
    }
    int end = top + 2;
    while (end < top + PEEKED && peek(end) && (gapsAreUsual() || !mayEndTable(ahead.get(end)))) {
      end++;
    }
    // Lines up to the first blank one may still be rows or notes of the table above.
    int start =
        IntStream.rangeClosed(0, top).filter(at -> ahead.get(at).afterGap).findFirst().orElse(0);
    // Judging the table above is costly, so it is redone only when that has doubled in length.
    if (boundary == null || head.size() >= 2 * boundary.judgedRecords() || head.size() < PEEKED) {
      boundary = new TableBoundary(List.copyOf(head), options, index);
    }
    ends =
        boundary.isFollowedBy(ahead.subList(start, top), ahead.subList(top, end), gapsAreUsual());
    cleared = ends ? start : top + 1;
  }

  private boolean gapsAreUsual() {
    return gaps > 2 && 4 * gaps > count;
  }

  /** Whether there is a record at that position of {@link #ahead}, which it reads up to. */
  private boolean peek(int position) {
    while (ahead.size() <= position && !exhausted) {
      RecordCells record = records.next();
      exhausted = record == null;
      if (record != null) {
        ahead.add(record.copy());
      }
    }
    return position < ahead.size();
  }
}
