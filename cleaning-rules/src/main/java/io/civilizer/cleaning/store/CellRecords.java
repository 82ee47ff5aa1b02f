package io.civilizer.cleaning.store;

import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.quality.Finding;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.quality.Suggestion;
import io.civilizer.core.quality.Suspect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one cell in a {@link SuspectFile}: where it is, how it is judged, and its doubts. An
 * instance reads for one thread.
 */
final class CellRecords {
  private static final int MOST_SHARED = 20_000;
  private static final List<Doubt.Kind> KINDS = List.of(Doubt.Kind.values());

  private final TableName table;
  private final RecordInput input;
  private final Map<String, ColumnName> columns = new HashMap<>();
  private final Map<Object, Object> shared = new HashMap<>();

  CellRecords(TableName table, RecordInput input) {
    this.table = table;
    this.input = input;
  }

  static void write(Finding finding, Suspect suspect, RecordOutput output) {
    Long fileRow = finding.fileRow();
    output
        .putText(finding.id())
        .putText(finding.column())
        .putText(finding.cell().row().json())
        .putLong(finding.rowHash())
        .putLong(fileRow == null ? -1 : fileRow)
        .putText(finding.value());
    output
        .putDouble(suspect.cleanliness())
        .putText(suspect.kinds())
        .putText(suspect.reason())
        .putText(suspect.topic().name())
        .putText(suspect.topic().lesson())
        .putLong(suspect.topic().cells())
        .putInt(suspect.topic().answers());
    write(suspect.suggestion(), output);
    output.putInt(finding.doubts().size());
    for (Doubt doubt : finding.doubts()) {
      output
          .putInt(KINDS.indexOf(doubt.kind()))
          .putText(doubt.rule())
          .putDouble(doubt.precision())
          .putText(doubt.reason());
      write(doubt.suggestion(), output);
      Doubt.Pattern pattern = doubt.pattern();
      output.putText(pattern == null ? null : pattern.form());
      if (pattern != null) {
        output.putLong(pattern.cells());
      }
      output.putText(doubt.conflict()).putInt(doubt.basis().size());
      doubt.basis().forEach(output::putText);
    }
  }

  /** The cell at that position of the file, without its doubts. */
  Finding place(long position, long copies) {
    String id = input.seek(position).readText();
    Cell cell =
        new Cell(
            columns.computeIfAbsent(input.readText(), table::column), new RowKey(input.readText()));
    long rowHash = input.readLong();
    long fileRow = input.readLong();
    return new Finding(
        cell, id, rowHash, fileRow < 0 ? null : fileRow, input.readTextOrNull(), copies, List.of());
  }

  SuspectFile.StoredSuspect suspect(long position) {
    Finding place = place(position, 1);
    double cleanliness = input.readDouble();
    String kinds = once(input.readText());
    String reason = once(input.readText());
    Suspect.Topic topic =
        new Suspect.Topic(
            once(input.readText()), input.readText(), input.readLong(), input.readInt());
    return new SuspectFile.StoredSuspect(
        place.id(),
        place.rowHash(),
        new Suspect(
            place.cell(),
            place.fileRow(),
            place.value(),
            cleanliness,
            kinds,
            suggestion(),
            reason,
            once(topic)));
  }

  Finding finding(long position, long copies) {
    Finding place = place(position, copies);
    input.skip(Double.BYTES);
    for (int text = 0; text < 4; text++) {
      input.skipText();
    }
    input.skip(Long.BYTES + Integer.BYTES);
    var unused = suggestion();
    List<Doubt> doubts = new ArrayList<>(2);
    for (int left = input.readInt(); left > 0; left--) {
      doubts.add(doubt());
    }
    return place.with(doubts);
  }

  private Doubt doubt() {
    Doubt.Kind kind = KINDS.get(input.readInt());
    String rule = input.readText();
    double precision = input.readDouble();
    String reason = input.readText();
    Suggestion suggestion = suggestion();
    String form = input.readTextOrNull();
    Doubt.Pattern pattern = form == null ? null : new Doubt.Pattern(form, input.readLong());
    String conflict = input.readTextOrNull();
    List<String> basis = new ArrayList<>(0);
    for (int left = input.readInt(); left > 0; left--) {
      basis.add(input.readText());
    }
    return new Doubt(kind, rule, precision, reason, suggestion, pattern, conflict, basis);
  }

  private static void write(@Nullable Suggestion suggestion, RecordOutput output) {
    output.putInt(suggestion == null ? 0 : 1);
    if (suggestion != null) {
      output.putText(suggestion.value()).putDouble(suggestion.confidence());
    }
  }

  private @Nullable Suggestion suggestion() {
    return input.readInt() == 0 ? null : new Suggestion(input.readTextOrNull(), input.readDouble());
  }

  /**
   * An equal value that was read lately, or else this one. A million suspects have few distinct
   * reasons, and fit the heap only if they share those objects.
   */
  @SuppressWarnings("unchecked")
  private <T> T once(T value) {
    if (shared.size() == MOST_SHARED) {
      shared.clear();
    }
    Object earlier = shared.putIfAbsent(value, value);
    return earlier == null ? value : (T) earlier;
  }
}
