package io.civilizer.cleaning.identity;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.EvictingQueue;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Range;
import com.google.common.primitives.Longs;
import io.civilizer.core.decision.RowSighting;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the {@link RowSighting}s of rows: their values, and what tells each from the other rows.
 */
final class RowObserver {
  /** How many of a table's first rows are read to learn how varied its columns are. */
  private static final int SAMPLE_ROWS = 10_000;

  private static final int SAMPLE_CELLS = 500_000;

  /** How many neighbours are remembered on each side of a row. */
  private static final int NEIGHBOURS = 2;

  /** The uniqueness that a serial number needs. Below 1, to allow for a few repeated ids. */
  private static final double NEARLY_UNIQUE = 0.9;

  private static final Set<String> NUMBER_WORDS =
      Set.of("id", "no", "nr", "num", "number", "index", "idx", "row", "key", "pk", "serial", "번호");

  /**
   * A column within this range is taken for years, which are consecutive like row numbers but are
   * never renumbered.
   */
  private static final Range<Long> YEARS = Range.closed(1800L, 2200L);

  private final TableSchema table;
  private final List<String> key;
  private final Queries queries;
  private final List<Multiset<String>> sample = new ArrayList<>();

  RowObserver(TableSchema stored, List<String> key, Queries queries) {
    this.table = stored;
    this.key = key;
    this.queries = queries;
  }

  /**
   * Takes the sightings. Each row is given with the columns in which a blank was repaired. Those
   * are ignored when its twins are counted, since many rows share a blank.
   */
  Map<SourceRow, RowSighting> observe(Map<SourceRow, Set<Integer>> rows) {
    return observe(rows, new RowSearch(table));
  }

  /** Also runs the caller's search, in a pass of its own work, if the table has no declared key. */
  Map<SourceRow, RowSighting> observe(Map<SourceRow, Set<Integer>> rows, RowSearch search) {
    List<String> texts = names(column -> table.columns().get(column).type().isText());
    Map<SourceRow, RowSighting> sightings = new HashMap<>();
    if (rows.isEmpty() || !RowKeys.lasting(table).isEmpty()) {
      List<String> none = List.of();
      for (SourceRow row : rows.keySet()) {
        sightings.put(
            row, new RowSighting(row.byColumn(), key, texts, none, none, none, 0, List.of()));
      }
      return sightings;
    }
    readSample();
    Set<Integer> numbers = numbers();
    if (numbers.isEmpty()) {
      search.run(queries);
    }
    Map<SourceRow, Integer> twins =
        numbers.isEmpty() ? Maps.toMap(rows.keySet(), row -> 1) : twins(rows, numbers, search);
    ListMultimap<SourceRow, Map<String, @Nullable String>> neighbours =
        neighbours(Maps.filterValues(twins, count -> count != 1).keySet());
    List<String> numberNames = names(numbers::contains);
    List<String> varied = names(this::isVaried).stream().filter(texts::contains).toList();
    for (SourceRow row : rows.keySet()) {
      sightings.put(
          row,
          new RowSighting(
              row.byColumn(),
              key,
              texts,
              numberNames,
              varied,
              names(column -> !numbers.contains(column) && isMark(row, column)),
              requireNonNull(twins.get(row)),
              List.copyOf(neighbours.get(row))));
    }
    return sightings;
  }

  private void readSample() {
    table.columns().forEach(column -> sample.add(HashMultiset.create()));
    int rows = Math.min(SAMPLE_ROWS, SAMPLE_CELLS / sample.size());
    queries
        .run(SourceRow.scan(table, queries).limit(0, rows).build())
        .forEach(
            cells -> {
              for (int column = 0; column < sample.size(); column++) {
                String plain = CellTexts.plain(cells[column]);
                if (!CellTexts.isBlank(plain)) {
                  sample.get(column).add(requireNonNull(plain));
                }
              }
            });
  }

  private boolean isVaried(int column) {
    return 2 * sample.get(column).elementSet().size() > sample.get(column).size();
  }

  private boolean isMark(SourceRow row, int column) {
    return isVaried(column)
        && !CellTexts.isBlank(row.plain(column))
        && sample.get(column).count(row.plain(column)) <= 1;
  }

  /**
   * The columns that only number rows: positions in a file or an array, and the table's own serial
   * id if it has one.
   */
  private Set<Integer> numbers() {
    Set<Integer> numbers = new TreeSet<>();
    boolean hasSerial = !table.primaryKey().isEmpty();
    for (int column = 0; column < sample.size(); column++) {
      Column own = table.columns().get(column);
      if (table.isPosition(own.name()) || own.isRowIndex(Column.names(table.columns()))) {
        numbers.add(column);
      } else if (!hasSerial && isSerial(column, column == numbers.size())) {
        numbers.add(column);
        hasSerial = true;
      }
    }
    return numbers;
  }

  /**
   * Whether the column is the table's serial id. Unique numbers are not enough, since an amount or
   * a foreign key may be unique too. It must be named like this table's id, or be the first column
   * and be consecutive with few gaps.
   */
  private boolean isSerial(int column, boolean isFirst) {
    Multiset<String> values = sample.get(column);
    List<Long> numbers =
        values.elementSet().stream().map(Longs::tryParse).filter(Objects::nonNull).toList();
    if (numbers.isEmpty() || numbers.size() < NEARLY_UNIQUE * values.size()) {
      return false;
    }
    Set<String> words = new HashSet<>(Text.nameTerms(table.columns().get(column).name()));
    words.removeAll(Text.nameTerms(table.name().table()));
    Range<Long> range = Range.encloseAll(numbers);
    double span = (double) range.upperEndpoint() - range.lowerEndpoint();
    return (!words.isEmpty() && NUMBER_WORDS.containsAll(words))
        || (isFirst
            && span < 2 * Math.max((double) values.size(), table.estimatedRows())
            && !YEARS.encloses(range));
  }

  /** See {@link RowSighting#twins}. */
  private Map<SourceRow, Integer> twins(
      Map<SourceRow, Set<Integer>> rows, Set<Integer> numbers, RowSearch search) {
    Map<SourceRow, Integer> twins = new HashMap<>();
    ListMultimap<List<RowSearch.Wanted>, SourceRow> byContent = ArrayListMultimap.create();
    rows.forEach(
        (row, blanks) -> {
          List<RowSearch.Wanted> content =
              IntStream.range(0, sample.size())
                  .filter(column -> !numbers.contains(column) && !blanks.contains(column))
                  .boxed()
                  .sorted(
                      Comparator.comparing((Integer column) -> !parent().contains(column))
                          .thenComparing(column -> !isMark(row, column)))
                  .map(column -> RowSearch.Wanted.exactly(column, row.plain(column)))
                  .toList();
          if (content.stream().allMatch(wanted -> CellTexts.isBlank(row.plain(wanted.column())))) {
            twins.put(row, 0);
          } else {
            byContent.put(content, row);
          }
        });
    Multiset<List<RowSearch.Wanted>> counts = HashMultiset.create();
    for (List<RowSearch.Wanted> content : byContent.keySet()) {
      Set<SourceRow> own = Set.copyOf(byContent.get(content));
      counts.add(content, own.size());
      search.add(content, found -> counts.add(content, own.contains(found) ? 0 : 1));
    }
    search.run(queries);
    Multimaps.asMap(byContent)
        .forEach(
            (content, own) -> {
              int count = counts.count(content);
              own.forEach(row -> twins.put(row, count));
            });
    return twins;
  }

  private ListMultimap<SourceRow, Map<String, @Nullable String>> neighbours(Set<SourceRow> rows) {
    ListMultimap<SourceRow, Map<String, @Nullable String>> neighbours = ArrayListMultimap.create();
    RowSearch search = new RowSearch(table);
    rows.stream()
        .map(
            row ->
                parent().stream()
                    .map(column -> RowSearch.Wanted.exactly(column, row.plain(column)))
                    .toList())
        .distinct()
        .forEach(
            siblings -> {
              Queue<SourceRow> before = EvictingQueue.create(NEIGHBOURS);
              search.add(
                  siblings,
                  row -> {
                    for (SourceRow earlier : before) {
                      if (rows.contains(earlier)) {
                        neighbours.put(earlier, row.byColumn());
                      }
                      if (rows.contains(row)) {
                        neighbours.put(row, earlier.byColumn());
                      }
                    }
                    before.add(row);
                  });
            });
    search.run(queries);
    return neighbours;
  }

  /** For a child table, the columns that identify an ancestor wherever it moves. */
  private List<Integer> parent() {
    return table.address().stream()
        .takeWhile(column -> !table.isPosition(column))
        .map(table::require)
        .toList();
  }

  private List<String> names(IntPredicate test) {
    return IntStream.range(0, table.columns().size())
        .filter(test)
        .mapToObj(column -> table.columns().get(column).name())
        .toList();
  }
}
