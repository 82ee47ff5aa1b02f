package io.civilizer.core.profile;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.engine.Queries;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import io.civilizer.core.workspace.Setting;
import io.civilizer.core.workspace.Settings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.calcite.tools.RelBuilder;

/** Profiles a table from a bounded sample; only the columns that could join are read in full. */
public final class Profiler {
  /** Text longer than this, on average, is prose and not a name or a code. */
  static final int LONGEST_IDENTIFIER = 64;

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
    TableSchema schema = queries.catalog().describe(table);
    int limit = settings.count(Setting.SAMPLE_ROWS);
    List<SampleColumn> sample = read(queries.scan(table), limit + 1);
    long rowCount = size(sample);
    Map<String, ValueSketch.Builder> builders = new LinkedHashMap<>();
    sample.stream()
        .filter(SampleColumn::canIdentify)
        .forEach(column -> builders.put(column.column.name(), new ValueSketch.Builder()));
    if (rowCount <= limit) {
      sample.stream()
          .filter(SampleColumn::canIdentify)
          .forEach(
              column ->
                  column.values.forEach(requireNonNull(builders.get(column.column.name()))::add));
    } else {
      rowCount = sketchAllRows(table, builders);
      // The first rows of a table are no sample of it: they are often its oldest.
      sample = read(queries.scan(table).sampled(Math.min(1, (double) limit / rowCount)), limit);
    }

    Map<String, ValueSketch> sketches = new LinkedHashMap<>();
    builders.forEach((column, builder) -> sketches.put(column, builder.build()));
    List<ColumnProfile> columns = new ArrayList<>();
    Map<String, Map<String, Long>> keywords = new LinkedHashMap<>();
    for (SampleColumn column : sample) {
      columns.add(new ColumnProfiler(column, rowCount).profile(sketches.get(column.column.name())));
      keywords.put(column.column.name(), Keywords.of(column));
    }
    List<Key> keys = new KeyFinder(queries, schema, sample, rowCount).find();
    List<Dependency> dependencies =
        DependencyFinder.find(sample, settings.share(Setting.DEPENDENCY_THRESHOLD));
    return new Result(
        new TableProfile(
            table,
            queries.catalog().sourceOf(table),
            rowCount,
            size(sample),
            Instant.now().toEpochMilli(),
            columns,
            keys,
            dependencies,
            schema.references()),
        sketches,
        keywords);
  }

  private List<SampleColumn> read(SourceScan scan, int limit) {
    List<Object[]> rows =
        queries
            .run(queries.builder().push(queries.repaired(scan)).limit(0, limit).build())
            .toList();
    List<Column> columns = scan.schema().columns();
    return IntStream.range(0, columns.size())
        .mapToObj(position -> new SampleColumn(columns.get(position), position, rows))
        .toList();
  }

  /** Streams the columns through their sketches, and returns the number of rows. */
  private long sketchAllRows(TableName table, Map<String, ValueSketch.Builder> builders) {
    RelBuilder plan = queries.from(table);
    List<ValueSketch.Builder> sketches = List.copyOf(builders.values());
    AtomicLong rows = new AtomicLong();
    queries
        .run(plan.project(builders.keySet().stream().map(plan::field).toList()).build())
        .forEach(
            row -> {
              rows.incrementAndGet();
              for (int position = 0; position < sketches.size(); position++) {
                if (row[position] != null) {
                  sketches.get(position).add(row[position]);
                }
              }
            });
    return rows.get();
  }

  private static int size(List<SampleColumn> sample) {
    return sample.isEmpty() ? 0 : sample.get(0).codes.length;
  }
}
