package io.civilizer.cleaning.identity;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.civilizer.cleaning.rule.FittedRule;
import io.civilizer.core.decision.Action;
import io.civilizer.core.decision.Verdict;
import io.civilizer.core.decision.VerdictStore;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.RowKey;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.store.Json;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table's verdicts that are in force, matched with its source as that is now. It reads rows only
 * if it must.
 */
public final class TableRepairs {
  /** Of the cached answer that tells where a file has the rows. */
  static final String TOPIC = "rows";

  final PresentColumns columns;
  final List<Verdict> verdicts;
  private final Repairs statement;
  private final Supplier<Found> found = Suppliers.memoize(this::find);
  private final Supplier<List<LocatedRepair>> located = Suppliers.memoize(this::locate);
  private final Supplier<TableSchema> widened = Suppliers.memoize(this::widen);
  private final Map<Long, SourceRow> rows = new HashMap<>();
  private String searchedStamp = "";

  /**
   * What a search of the source found.
   *
   * @param places by the row's id
   * @param key the columns that tell those rows from all others
   * @param doubtful see {@link #mayBeWritten}
   */
  record Found(Map<Long, RowWhereabouts> places, List<String> key, int doubtful) {}

  TableRepairs(TableSchema stored, List<Verdict> verdicts, Repairs statement) {
    columns = new PresentColumns(stored, verdicts);
    this.verdicts = verdicts;
    this.statement = statement;
  }

  /** The table in its source's own types. */
  public TableSchema stored() {
    return columns.schema();
  }

  /** The table as queries see it. */
  public TableSchema widened() {
    return widened.get();
  }

  /** The latest repair of each cell, whether or not its row is still there. */
  public List<Verdict> latest() {
    Map<List<Object>, Verdict> latest = new LinkedHashMap<>();
    for (Verdict verdict : verdicts) {
      int column = columns.position(verdict);
      if (verdict.isRepair()) {
        latest.put(
            List.of(verdict.rowId(), column < 0 ? verdict.cell().column() : column), verdict);
      }
    }
    return List.copyOf(latest.values());
  }

  /** The columns that a repair may change. Reads no row. */
  public Set<Integer> repairedColumns() {
    return latest().stream()
        .map(columns::position)
        .filter(column -> column >= 0)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * Whether every verdict can be applied by its declared key and old value alone, with no need to
   * search for its row.
   */
  public boolean goByDeclaredKey() {
    List<String> key = RowKeys.lasting(stored());
    return !key.isEmpty()
        && verdicts.stream()
            .allMatch(
                verdict -> {
                  int column = stored().indexOf(verdict.cell().column().column());
                  return column >= 0
                      && !verdict.wasWritten()
                      && !verdict.isRuleResult()
                      && (verdict.type() == null || columns.type(column).equals(verdict.type()))
                      && fits(verdict)
                      && verdict.cell().row().columns().equals(key);
                });
  }

  /** Of the {@link #latest}, those whose rows are found, unless a later one has the same cell. */
  public List<LocatedRepair> located() {
    return located.get();
  }

  /**
   * The corrections that have no effect: they do not apply, the source does not hold their value,
   * and they were never written back.
   */
  public List<Verdict> idle() {
    return Stream.concat(
            lost().stream(),
            located().stream()
                .filter(repair -> !repair.applies() && !repair.isInSource())
                .map(LocatedRepair::repair))
        .filter(repair -> repair.isCorrection() && !repair.wasWritten())
        .toList();
  }

  /** The table's standing rules, in their order. */
  public List<FittedRule> rules() {
    return statement.rules(stored().name());
  }

  /** The ids of the rules whose results the action noted. */
  public Set<String> rulesBehind(Action results) {
    return statement.decisions().rules().standingAt(results);
  }

  /**
   * The {@linkplain Verdict#isRuleResult results of rules} whose rows are found. A row that is only
   * possibly the same counts too, since to apply a rule twice is the greater harm.
   */
  public List<LocatedRepair> ruleResults() {
    List<LocatedRepair> results = new ArrayList<>();
    for (Verdict result : verdicts) {
      int column = columns.position(result);
      RowWhereabouts place =
          result.isRuleResult() && column >= 0 ? place(result.rowId()).orElse(null) : null;
      if (place != null) {
        SourceRow row = row(result.rowId(), place);
        results.add(
            new LocatedRepair(
                result,
                row,
                place.numbers(),
                column,
                place.isSure() && columns.holdsOld(row, result),
                columns.holdsNew(row, result)));
      }
    }
    return results;
  }

  /**
   * How many rows get the rules as new ones, though they hold a result that was written to a row
   * which is no longer found.
   */
  public int mayBeWritten() {
    return verdicts.stream().anyMatch(Verdict::isRuleResult) ? found.get().doubtful() : 0;
  }

  /** Tells of repairs that are {@link #idle}, if there are any. */
  public void warnOf(List<Verdict> idle, Consumer<String> warnings) {
    if (!idle.isEmpty()) {
      warnings.accept(
          "Left out "
              + Text.count(idle.size(), "repair")
              + " of "
              + stored().name()
              + " whose cell has since changed in the source, or whose row is not found. Run"
              + " `civilizer index`, and see linkage.repairs.");
    }
  }

  /** Of the {@link #latest}, those whose row or column is not found. */
  List<Verdict> lost() {
    return latest().stream()
        .filter(repair -> columns.position(repair) < 0 || place(repair.rowId()).isEmpty())
        .toList();
  }

  /**
   * The columns that tell the {@link #located} rows from all others. A database may change before
   * the query reads it, so there they are the declared key or else all columns, which needs no
   * read.
   */
  public List<String> tellingKey() {
    List<String> declared = RowKeys.lasting(stored());
    if (stored().isFile()) {
      return found.get().key();
    }
    return declared.isEmpty() ? Column.names(stored().columns()) : declared;
  }

  /** The verdicts whose rows are surely found, under their cells' present names; oldest first. */
  public List<Verdict> present() {
    if (goByDeclaredKey() || verdicts.isEmpty()) {
      return verdicts;
    }
    List<String> key = statement.key(stored());
    Set<Verdict> applying =
        located().stream()
            .filter(LocatedRepair::applies)
            .map(LocatedRepair::repair)
            .collect(toSet());
    List<Verdict> present = new ArrayList<>();
    for (Verdict verdict : verdicts) {
      int column = columns.position(verdict);
      SourceRow row = sureRow(verdict.rowId()).orElse(null);
      if (row != null && column >= 0 && !verdict.isRuleResult()) {
        String text = Values.textOrNull(row.value(column));
        present.add(
            verdict.at(
                cell(row, column, key),
                applying.contains(verdict) || columns.holdsOld(row, verdict)
                    ? text
                    : verdict.oldValue(),
                columns.holdsNew(row, verdict) ? text : verdict.newValue()));
      }
    }
    return present;
  }

  /**
   * The repairs that give cells their values, under those cells' present names. A declared key
   * passes to no other row, so there it trusts the stored status, and reads no row.
   */
  public List<Verdict> applying() {
    if (goByDeclaredKey()) {
      return latest().stream().filter(repair -> repair.status() == Verdict.Status.APPLIED).toList();
    }
    List<String> key = statement.key(stored());
    return located().stream()
        .filter(LocatedRepair::applies)
        .map(
            found ->
                found
                    .repair()
                    .at(
                        cell(found.row(), found.column(), key),
                        found.repair().oldValue(),
                        found.repair().newValue()))
        .toList();
  }

  /** The present name of a cell. */
  public Cell cell(SourceRow row, int column, List<String> key) {
    return new Cell(stored().name().column(stored().columns().get(column).name()), row.key(key));
  }

  /** The row, if it is surely found. */
  public Optional<SourceRow> sureRow(long rowId) {
    return place(rowId).filter(RowWhereabouts::isSure).map(place -> row(rowId, place));
  }

  /** Stores people's verdicts, and what becomes of them. */
  public VerdictKeeper keeper() {
    return new VerdictKeeper(this, statement);
  }

  private Optional<RowWhereabouts> place(long rowId) {
    return Optional.ofNullable(found.get().places().get(rowId));
  }

  private SourceRow row(long rowId, RowWhereabouts place) {
    return rows.computeIfAbsent(rowId, unused -> SourceRow.of(stored(), place.texts()));
  }

  private boolean fits(Verdict verdict) {
    int column = columns.position(verdict);
    return column < 0 || ColumnWidening.fits(verdict.newValue(), columns.type(column));
  }

  private TableSchema widen() {
    return statement.widenedByRules(widenedByRepairs(), this);
  }

  public TableSchema widenedByRepairs() {
    return latest().stream().allMatch(this::fits)
        ? stored()
        : ColumnWidening.of(stored(), located());
  }

  private List<LocatedRepair> locate() {
    ListMultimap<List<Object>, Verdict> byCell = LinkedListMultimap.create();
    for (Verdict repair : verdicts) {
      int column = columns.position(repair);
      if (repair.isRepair() && column >= 0) {
        place(repair.rowId())
            .ifPresent(
                place ->
                    byCell.put(
                        List.of(
                            place.isSure() ? row(repair.rowId(), place) : repair.rowId(), column),
                        repair));
      }
    }
    return Multimaps.asMap(byCell).values().stream().map(this::locate).toList();
  }

  /**
   * Locates the last of one cell's repairs. It applies if the cell holds its old value, or the old
   * value of an earlier repair that was written back and that the source has since restored.
   */
  private LocatedRepair locate(List<Verdict> repairs) {
    Verdict last = repairs.get(repairs.size() - 1);
    RowWhereabouts place = place(last.rowId()).orElseThrow();
    SourceRow row = row(last.rowId(), place);
    boolean isInSource =
        place.certainty() != RowWhereabouts.Certainty.POSSIBLE && columns.holdsNew(row, last);
    boolean applies =
        place.isSure()
            && !(isInSource && last.wasWritten())
            && repairs.stream()
                .anyMatch(
                    repair ->
                        (repair.equals(last) || repair.wasWritten())
                            && columns.holdsOld(row, repair));
    return new LocatedRepair(
        last, row, place.numbers(), columns.position(last), applies, isInSource);
  }

  private Found find() {
    if (verdicts.isEmpty()) {
      return new Found(Map.of(), List.of(), 0);
    }
    if (!stored().isFile()) {
      return search(statement.decisions().verdicts());
    }
    FileAnswers.Stamped<Found> kept =
        statement
            .answers()
            .stamped(
                stored(),
                TOPIC,
                question(List.of()),
                Found.class,
                () -> search(statement.decisions().verdicts()));
    searchedStamp = kept.stamp();
    return kept.answer();
  }

  /** Where a file with verdicts has their rows. */
  FileAnswers.Stamped<Found> searched() {
    return new FileAnswers.Stamped<>(found.get(), searchedStamp);
  }

  /** Whether a file is still as it was when its {@link #located} rows were found. */
  public boolean isAsSearched() {
    return statement.answers().isUnchanged(stored().name(), searchedStamp);
  }

  /**
   * An answer that depends on the table's rows, its verdicts and {@code about}; see {@link
   * FileAnswers}.
   */
  public <T> T remembered(String topic, Object about, Class<T> type, Supplier<T> read) {
    return statement.answers().get(stored(), topic, question(about), type, read);
  }

  private String question(Object about) {
    return question(about, verdicts, statement.decisions().verdicts());
  }

  /** All that an answer depends on beside the rows, once the store has those verdicts. */
  String question(Object about, List<Verdict> standing, VerdictStore store) {
    return Json.hash(
        List.of(
            about,
            stored().columns().toString(),
            store.revision(stored().name()),
            standing.stream()
                .map(
                    verdict ->
                        List.of(
                            verdict.id(),
                            verdict.action().madeAt().toEpochMilli(),
                            verdict.wasWritten()))
                .toList()));
  }

  private Found search(VerdictStore store) {
    RowLocator locator = new RowLocator(columns, verdicts, store);
    Map<Long, RowWhereabouts> places = locator.locate(statement.queries());
    Map<Long, SourceRow> unseen = new HashMap<>();
    places.forEach(
        (id, place) -> {
          if (place.isSure() && locator.unsighted().contains(id)) {
            unseen.put(id, row(id, place));
          }
        });
    if (!unseen.isEmpty()) {
      // Rows stored in format 1 have no sighting. Take one now, since a new export may come before
      // the next index.
      keeper().remember(unseen, Map.of());
    }
    int doubtful = new LostResults(columns, places).claim(verdicts, statement.queries());
    return new Found(places, stored().isFile() ? shortKey(places) : List.of(), doubtful);
  }

  /** The key of the latest verdict, unless a found row shares it with another; else all columns. */
  private List<String> shortKey(Map<Long, RowWhereabouts> places) {
    List<String> all = Column.names(stored().columns());
    List<String> key =
        columns.positions(verdicts.get(verdicts.size() - 1).cell().row().columns()).stream()
            .map(all::get)
            .toList();
    if (key.isEmpty() || key.size() == all.size()) {
      return all;
    }
    Set<SourceRow> own = new HashSet<>();
    places.forEach((id, place) -> own.add(row(id, place)));
    Set<RowKey> keys = own.stream().map(row -> row.key(key)).collect(toSet());
    AtomicBoolean isShared = new AtomicBoolean(keys.size() < own.size());
    statement.findRows(
        stored(), keys, (unused, row) -> isShared.compareAndSet(false, !own.contains(row)));
    return isShared.get() ? all : key;
  }
}
