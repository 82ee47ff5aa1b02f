package io.civilizer.discovery.profile;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import io.civilizer.core.decision.View;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.name.TableName;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.setting.Settings;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableSchema;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.calcite.tools.RelBuilder;

/**
 * Profiles a table from a bounded sample. Only the columns that could be keys are read in full, and
 * those only if the settings allow it.
 */
public final class Profiler {
  /**
   * The uniqueness from which a column can be a key. Below 1, because a dirty table repeats a few
   * rows and other tables still refer to its key.
   */
  public static final double NEARLY_UNIQUE = 0.95;

  /** Text longer than this, on average, is prose and not a name or a code. */
  static final int LONGEST_IDENTIFIER = 64;

  /** A wide table gets fewer rows, so that its sample fits the heap. */
  private static final int SAMPLE_CELLS = 5_000_000;

  /** A column of fewer rows is done before another thread has woken. */
  private static final int PARALLEL_ROWS = 5_000;

  private final Queries queries;
  private final Settings settings;

  /** A table's profile, and by column its sketches and its keywords' counts. */
  public record Result(
      TableProfile profile,
      Map<String, ValueSketch> sketches,
      Map<String, Map<String, Long>> keywords) {}

  public Profiler(Queries queries, Settings settings) {
    this.queries = queries;
    this.settings = settings;
  }

  public Result profile(TableName table) {
    return profile(table, Optional.empty());
  }

  /**
   * Profiles a table that has changed little. One that is larger than the sample is not read in
   * full: it keeps those of its {@code proven} keys that the sample does not refute.
   */
  public Result update(TableName table, List<Key> proven) {
    return profile(table, Optional.of(proven));
  }

  private Result profile(TableName table, Optional<List<Key>> proven) {
    TableSchema schema = queries.catalog().describe(table);
    int limit =
        Math.min(
            settings.count(Setting.SAMPLE_ROWS),
            SAMPLE_CELLS / Math.max(1, schema.columns().size()));
    boolean mayScan = schema.isFile() || settings.isOn(Setting.FULL_SCANS);
    boolean knownLarge = schema.isFile() && schema.estimatedRows() > limit;
    List<SampleColumn> sample = knownLarge ? List.of() : read(queries.scan(table), limit + 1);
    long rowCount = size(sample);
    boolean whole = !knownLarge && rowCount <= limit;
    if (!whole) {
      rowCount =
          schema.isFile() || !mayScan
              ? Math.max(rowCount, (long) schema.estimatedRows())
              : count(table);
      // Draw a random sample: the first rows of a table are often its oldest, and not
      // representative.
      SourceScan scan = queries.scan(table).sampled(Math.min(1, (double) limit / rowCount));
      List<SampleColumn> drawn = read(mayScan ? scan : scan.sparing(), limit);
      sample = size(drawn) == 0 ? sample : drawn;
    }

    Map<String, ValueSketch.Builder> builders =
        byColumn(sample.stream().filter(SampleColumn::canLink).toList(), ValueSketch.Builder::new);

    List<SampleColumn> naming =
        sample.stream()
            .filter(column -> column.canLink() && !ColumnDomains.isProse(column))
            .toList();
    List<String> scanned =
        whole || !mayScan || proven.isPresent()
            ? List.of()
            : naming.stream().filter(SampleColumn::isNearlyUnique).map(SampleColumn::name).toList();
    sketchAllRows(table, scanned, builders);

    Map<String, ValueSketch> sketches = new LinkedHashMap<>();
    builders.forEach((column, builder) -> sketches.put(column, builder.build(whole)));
    long allRows = rowCount;
    List<ColumnProfile> columns =
        List.copyOf(
            byColumn(
                    sample,
                    column ->
                        new ColumnProfiler(column, allRows)
                            .profile(
                                scanned.contains(column.name())
                                    ? sketches.get(column.name())
                                    : null))
                .values());
    List<SampleColumn> rows = sample;
    KeyFinder.Proof proof =
        whole ? KeyFinder.Proof.SAMPLE : mayScan ? KeyFinder.Proof.QUERY : KeyFinder.Proof.NONE;
    List<Key> keys =
        proven
            .filter(known -> !whole && known.stream().allMatch(key -> isUnique(key, rows)))
            .orElseGet(
                () -> new KeyFinder(queries, schema, allRows, naming, columns, proof).find());
    return new Result(
        new TableProfile(
            table,
            table.schema().equals(View.SCHEMA) ? View.SCHEMA : queries.catalog().sourceOf(table),
            rowCount,
            size(sample),
            whole || mayScan,
            Instant.now().toEpochMilli(),
            columns,
            keys,
            new ColumnRegularities(
                DependencyFinder.find(sample, settings.share(Setting.DEPENDENCY_THRESHOLD)),
                Correlations.find(sample),
                AssociationRules.find(sample)),
            schema.references()),
        sketches,
        byColumn(sample, KeywordCounts::of));
  }

  /** What the work gives for each column, by its name and in its order. */
  private static <T> Map<String, T> byColumn(
      List<SampleColumn> columns, Function<SampleColumn, T> work) {
    return StreamSupport.stream(columns.spliterator(), size(columns) >= PARALLEL_ROWS)
        .collect(ImmutableMap.toImmutableMap(SampleColumn::name, work));
  }

  private List<SampleColumn> read(SourceScan scan, int limit) {
    List<SampleColumn.Builder> columns =
        scan.schema().columns().stream().map(SampleColumn.Builder::new).toList();
    RelBuilder plan = queries.builder().push(queries.repaired(scan));
    // Leave out the LIMIT for a small file: a bare scan is read directly, while a limit would go
    // through the engine.
    boolean fits = scan.schema().isFile() && scan.schema().estimatedRows() <= limit;
    queries
        .run((fits ? plan : plan.limit(0, limit)).build())
        .forEach(
            row -> {
              for (int position = 0; position < row.length; position++) {
                columns.get(position).add(row[position]);
              }
            });
    return columns.stream().map(SampleColumn.Builder::build).toList();
  }

  private long count(TableName table) {
    RelBuilder plan = queries.builder().push(queries.scan(table));
    return (Long)
        queries.run(plan.aggregate(plan.groupKey(), plan.count()).build()).toList().get(0)[0];
  }

  /** One pass serves all the columns. */
  private void sketchAllRows(
      TableName table, List<String> columns, Map<String, ValueSketch.Builder> builders) {
    if (columns.isEmpty()) {
      return;
    }
    RelBuilder plan = queries.from(table);
    List<ValueSketch.Builder> sketches =
        columns.stream().map(column -> requireNonNull(builders.get(column))).toList();
    Object[] previous = new Object[columns.size()];
    plan.project(plan.fields(columns));
    // A column may look unique in the sample and still repeat each value a few times. Where the
    // engine reads the file itself, let it drop the repeats.
    boolean engineReads = queries.catalog().describe(table).isFile() && columns.size() == 1;
    queries
        .run((engineReads ? plan.distinct() : plan).build())
        .forEach(
            row -> {
              for (int position = 0; position < row.length; position++) {
                if (row[position] != null && !row[position].equals(previous[position])) {
                  sketches.get(position).add(row[position]);
                  previous[position] = row[position];
                }
              }
            });
  }

  private static boolean isUnique(Key key, List<SampleColumn> sample) {
    List<SampleColumn> columns =
        sample.stream().filter(column -> key.columns().contains(column.name())).toList();
    return key.origin() == Origin.DECLARED
        || IntStream.range(0, size(sample))
                .mapToObj(row -> columns.stream().map(column -> column.codes[row]).toList())
                .distinct()
                .count()
            == size(sample);
  }

  private static int size(List<SampleColumn> sample) {
    return sample.isEmpty() ? 0 : sample.get(0).codes.length;
  }
}
