package io.civilizer.cleaning.detect;

import io.civilizer.cleaning.repair.RowPatches;
import io.civilizer.cleaning.repair.RuleTrace;
import io.civilizer.cleaning.repair.SeenRow;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.name.TableName;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableSchema.DecimalMark;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.discovery.profile.SampleColumn;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * The table that is being examined, with its repairs: its profile, a sample, and a way to ask about
 * all its rows.
 */
public final class Subject {
  /** Enough to tell what is usual, and about 100 MB of heap. */
  private static final int SAMPLE_CELLS = 2_000_000;

  /** The most repeated values of a column that are counted in all rows. */
  private static final int COUNTED_VALUES = 100_000;

  /**
   * If more than this share of a column's sampled values is distinct, its values are counted in the
   * sample only, and not in the whole table.
   */
  private static final double REPEATING = 0.9;

  /** A link of less weight may be an accident. */
  public static final double SURE_LINK = 0.85;

  private final TableProfile profile;
  private final Queries queries;
  private final WorkspaceSnapshot snapshot;
  private final Remarks remarks;
  private final SourceRows source;
  private final List<Edge> foreignKeys;
  private final List<SampleColumn> sample;
  private final Function<TableName, RowPatches> repairs;
  private final RowPatches patches;
  private final @Nullable List<Object[]> whole;

  /** Each row of {@link #whole} that repairs or rules bear on, by its place. */
  private final Map<Integer, SeenRow> touched = new HashMap<>();

  private final Map<Integer, Map<String, Long>> counts = new HashMap<>();

  Subject(
      TableProfile profile,
      List<Edge> foreignKeys,
      Function<TableName, RowPatches> repairs,
      Queries queries,
      WorkspaceSnapshot snapshot,
      Remarks remarks) {
    this.profile = profile;
    this.queries = queries;
    this.snapshot = snapshot;
    this.remarks = remarks;
    this.foreignKeys = foreignKeys;
    this.repairs = repairs;
    source = new SourceRows(profile, queries, snapshot);
    patches = repairs.apply(profile.name());
    int limit =
        Math.min(
            snapshot.configuration().settings().count(Setting.SAMPLE_ROWS),
            SAMPLE_CELLS / Math.max(1, profile.columns().size()));
    boolean fits = profile.rowCount() <= limit;
    SourceScan scan =
        fits
            ? source.scan()
            : queries.scan(profile.name()).sampled((double) limit / profile.rowCount());
    List<SampleColumn.Builder> columns =
        scan.schema().columns().stream().map(SampleColumn.Builder::new).toList();
    List<Object[]> rows = new ArrayList<>();
    RuleTrace trace = new RuleTrace(scan, patches, queries);
    try (RowCursor cursor = queries.run(trace.plan())) {
      // The table may have grown since it was indexed.
      for (Object[] row = cursor.next(); row != null && rows.size() <= limit; row = cursor.next()) {
        SeenRow seen = trace.read(row);
        Object[] repaired = seen.cells();
        if (fits && !seen.isAsInSource()) {
          touched.put(rows.size(), seen);
        }
        rows.add(repaired);
        for (int position = 0; position < columns.size(); position++) {
          columns.get(position).add(repaired[position]);
        }
      }
    }
    sample = columns.stream().map(SampleColumn.Builder::build).toList();
    whole = fits && rows.size() <= limit ? rows : null;
  }

  public TableProfile profile() {
    return profile;
  }

  /** Runs plans, over this table or others. */
  public Queries queries() {
    return queries;
  }

  /** The settings, the index and what people decided. */
  public WorkspaceSnapshot snapshot() {
    return snapshot;
  }

  /** Tells the user of errors that could not be looked for. */
  public void warn(String warning) {
    remarks.warn(warning);
  }

  public SourceRows source() {
    return source;
  }

  /** A plan of all the rows, with their repairs. */
  public RelNode scan() {
    return patches.over(queries.scan(profile.name()));
  }

  /** A plan of the rows that one of the {@link #foreignKeys} refers to, with their key repaired. */
  public RelNode scan(Edge link) {
    return repairs.apply(link.to().table()).over(queries.scan(link.to().table()));
  }

  /**
   * All rows of {@link SourceRows#scan} with their repairs, if the table is no larger than its
   * sample.
   */
  public Optional<List<Object[]>> wholeRows() {
    return Optional.ofNullable(whole);
  }

  /** The positions of the columns that hold single values. */
  public IntStream columns() {
    return IntStream.range(0, sample.size()).filter(column -> sample.get(column).isScalar());
  }

  public SampleColumn sample(int column) {
    return sample.get(column);
  }

  public String name(int column) {
    return sample.get(column).name();
  }

  /** The decimal mark of the numbers in the texts of the column's values. */
  public DecimalMark decimalMark(int column) {
    return queries.catalog().decimalMark(profile.name().column(name(column)));
  }

  public int position(String column) {
    return source.columns.indexOf(column);
  }

  /** The links from this table's columns. */
  public List<Edge> foreignKeys() {
    return foreignKeys;
  }

  /**
   * Whether the column is part of the primary key or of a sure foreign key, so that its values are
   * labels and not amounts.
   */
  public boolean isIdentifier(int column) {
    return isPrimaryKey(column)
        || foreignKeys.stream()
            .anyMatch(
                edge -> edge.weight() >= SURE_LINK && edge.from().columns().contains(name(column)));
  }

  public boolean isPrimaryKey(int column) {
    return profile.primaryKey().filter(key -> key.columns().contains(name(column))).isPresent();
  }

  /** The number of rows of each value. For a large table, rare values may be left out. */
  public Map<String, Long> counts(int column) {
    return counts.computeIfAbsent(column, this::count);
  }

  /** Lends all the rows to the reader. */
  void withRows(Consumer<Iterator<Row>> reader) {
    if (whole == null) {
      source.withRows(patches, reader);
    } else {
      reader.accept(
          IntStream.range(0, whole.size())
              .mapToObj(place -> row(whole.get(place), place))
              .iterator());
    }
  }

  private Row row(Object[] cells, int place) {
    return new Row(source, touched.getOrDefault(place, new SeenRow(cells, cells)), place);
  }

  private Map<String, Long> count(int position) {
    SampleColumn column = sample(position);
    Map<String, Long> rows = new LinkedHashMap<>();
    if (whole != null || column.values.size() > REPEATING * column.present) {
      for (int code = 0; code < column.counts.length; code++) {
        rows.put(column.text(code), (long) column.counts[code]);
      }
      return rows;
    }
    RelBuilder plan = queries.builder().push(scan());
    plan.filter(plan.isNotNull(plan.field(position)))
        .aggregate(plan.groupKey(position), plan.count());
    queries
        .run(plan.sortLimit(0, COUNTED_VALUES, plan.desc(plan.field(1)), plan.field(0)).build())
        .forEach(row -> rows.put(Values.text(row[0]), (Long) row[1]));
    rows.keySet().removeIf(String::isBlank);
    return rows;
  }
}
