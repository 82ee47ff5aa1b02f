package io.civilizer.cleaning.repair;

import com.google.common.collect.Streams;
import io.civilizer.cleaning.identity.LocatedRepair;
import io.civilizer.cleaning.identity.Repairs;
import io.civilizer.cleaning.identity.TableRepairs;
import io.civilizer.cleaning.identity.VerdictKeeper;
import io.civilizer.core.decision.Verdict;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The repair or the approval of one cell, on the decisions as one snapshot has them. */
final class CellDecision {
  private final Queries queries;
  private final WorkspaceSnapshot snapshot;
  private final CellFinder.Found found;
  private final TableRepairs repairs;
  private final String user;

  CellDecision(
      Queries queries,
      WorkspaceSnapshot snapshot,
      Repairs storedRepairs,
      CellFinder.Found found,
      String user) {
    this.queries = queries;
    this.snapshot = snapshot;
    this.found = found;
    this.repairs = storedRepairs.of(found.table().name());
    this.user = user;
  }

  /** False, with nothing stored, if the table's decisions are no longer those of the snapshot. */
  boolean repair(@Nullable String text) {
    Object value = RepairProcedures.fitting(text, found.table(), found.cell().column());
    return record(true, value, Values.display(found.value()) + " becomes " + Values.display(value));
  }

  /** As {@link #repair}, for the value that queries see, which may be a repair's or a rule's. */
  boolean approve() {
    Object value = seen();
    return record(false, value, Values.display(value) + " is right");
  }

  /** Fails unless queries see that value in the cell. */
  void require(@Nullable String expected) {
    Object value = seen();
    if (!isSame(Values.textOrNull(value), expected)) {
      throw new CivilizerException(
          SqlState.CONFLICT,
          "Cannot change "
              + subject()
              + ": you expected "
              + Values.display(expected)
              + ", but "
              + cause(expected, value)
              + " "
              + Values.display(value)
              + ". Nothing was stored. Look at that value, and decide again.");
    }
  }

  private @Nullable Object seen() {
    if (!repairs.rules().isEmpty()) {
      return RepairPatches.seen(found.row(), repairs, queries)[found.column()];
    }
    Verdict repair = applying().orElse(null);
    if (repair == null) {
      return found.value();
    }
    String text = repair.newValue();
    return text == null ? null : Values.parse(text, type());
  }

  /** The repair that gives the cell its value. */
  private Optional<Verdict> applying() {
    if (!repairs.repairedColumns().contains(found.column())) {
      return Optional.empty();
    }
    return Streams.findLast(
        repairs.located().stream()
            .filter(
                repair ->
                    repair.applies()
                        && repair.column() == found.column()
                        && repair.row().equals(found.row()))
            .map(LocatedRepair::repair));
  }

  /** Who or what gave the cell its value, in words that the value is to follow. */
  private String cause(@Nullable String expected, @Nullable Object value) {
    Optional<Verdict> repair = applying();
    List<Verdict> undone =
        snapshot.decisions().verdicts().all().stream()
            .filter(
                verdict ->
                    verdict.isRepair()
                        && verdict.action().undoneBy() != null
                        && verdict.id() > repair.map(Verdict::id).orElse(0L)
                        && verdict.cell().equals(found.cell())
                        && isSame(verdict.newValue(), expected))
            .toList();
    String beforeRules =
        repair.isPresent() ? repair.get().newValue() : Values.textOrNull(found.value());
    if (!isSame(beforeRules, Values.textOrNull(value))) {
      return "a rule" + authorsOfRules() + " has changed it to";
    } else if (!undone.isEmpty()) {
      return undone.get(undone.size() - 1).action().undoneBy()
          + " has undone that repair, which changed it to";
    }
    return repair
        .map(last -> last.action().madeBy() + " has changed it to")
        .orElse("its source holds");
  }

  private String authorsOfRules() {
    return snapshot.decisions().rules().standing().stream()
        .filter(rule -> rule.decision().column().equals(found.cell().column()))
        .map(rule -> rule.action().madeBy())
        .distinct()
        .reduce((first, second) -> first + " or " + second)
        .map(names -> " of " + names)
        .orElse("");
  }

  /** Whether the texts spell one value of the column's type, as 1.5 and 1.50 do. */
  private boolean isSame(@Nullable String first, @Nullable String second) {
    if (first == null || second == null || first.equals(second)) {
      return Objects.equals(first, second);
    }
    Object value = Values.parse(first, type());
    return value != null && Objects.deepEquals(value, Values.parse(second, type()));
  }

  private ColumnType type() {
    return found.table().columns().get(found.column()).type();
  }

  private String subject() {
    return found.cell().column() + " of row " + found.cell().row().json();
  }

  private boolean record(boolean isRepair, @Nullable Object value, String what) {
    return repairs
        .keeper()
        .recordIfCurrent(
            isRepair ? "repair" : "approve",
            subject() + ": " + what,
            user,
            new VerdictKeeper.Answer(
                found.row(), found.column(), isRepair, Values.textOrNull(value)));
  }
}
