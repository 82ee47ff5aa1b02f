package io.civilizer.planner.discovery;

import static io.civilizer.planner.extension.Columns.row;
import static java.util.Objects.requireNonNull;

import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.profile.Dependency;
import io.civilizer.core.profile.Origin;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.quality.DependencyVerdict;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.store.IndexStore;
import io.civilizer.core.store.TableState;
import io.civilizer.core.workspace.SourceEntry;
import io.civilizer.planner.extension.Columns;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.RowFunction;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** The tables of the {@code linkage} schema. */
public final class LinkageSchema {
  private static final String TABLE = "schema_name, table_name, ";
  private static final String COLUMN = TABLE + "column_name, ";

  public static final List<RowFunction> TABLES =
      List.of(
          table(
              "sources",
              "source_name, kind, location, status, indexed_at TIMESTAMP",
              context ->
                  context.configuration().sources().values().stream()
                      .map(source -> source(source, context))),
          table("files", TABLE + "status, read_as, detail", LinkageSchema::files),
          table(
              "tables",
              TABLE
                  + "row_count BIGINT, sampled_rows BIGINT, cleanliness DOUBLE, changed_fraction"
                  + " DOUBLE, indexed_at TIMESTAMP",
              LinkageSchema::tables),
          table(
              "changes",
              "changed_at TIMESTAMP, kind, " + COLUMN + "detail",
              context ->
                  context.index().changes().stream()
                      .map(
                          change ->
                              row(
                                  Instant.ofEpochMilli(change.changedAtMillis()),
                                  change.kind(),
                                  change.table(),
                                  change.column(),
                                  change.detail()))),
          table(
              "columns",
              COLUMN
                  + "data_type, domain_name, null_fraction DOUBLE, distinct_count BIGINT,"
                  + " uniqueness DOUBLE, min_value, max_value, cleanliness DOUBLE, is_exact"
                  + " BOOLEAN",
              context ->
                  perColumn(
                      context,
                      (name, column) ->
                          Stream.<Object[]>of(
                              row(
                                  name,
                                  column.type().toString(),
                                  column.domain(),
                                  column.nullFraction(),
                                  column.distinctCount(),
                                  column.uniqueness(),
                                  column.min(),
                                  column.max(),
                                  context.cleanliness().of(name),
                                  column.exact())))),
          table(
              "histograms",
              COLUMN + "low_value, high_value, row_count BIGINT",
              context ->
                  perColumn(
                      context,
                      (name, column) ->
                          column.histogram().stream()
                              .map(
                                  bucket ->
                                      row(name, bucket.low(), bucket.high(), bucket.rows())))),
          table(
              "frequent_values",
              COLUMN + "cell_value, row_count BIGINT",
              context ->
                  perColumn(
                      context,
                      (name, column) ->
                          column.frequentValues().stream()
                              .map(value -> row(name, value.value(), value.rows())))),
          table(
              "patterns",
              COLUMN + "format, fraction DOUBLE",
              context ->
                  perColumn(
                      context,
                      (name, column) ->
                          column.patterns().stream()
                              .map(pattern -> row(name, pattern.format(), pattern.fraction())))),
          table(
              "keywords",
              COLUMN + "keyword, ref_count BIGINT",
              context ->
                  context.index().postings().keywords().stream()
                      .map(
                          keyword ->
                              row(keyword.column(), keyword.term(), (long) keyword.amount()))),
          table(
              "keys",
              TABLE + "key_columns, is_primary BOOLEAN, origin, confidence DOUBLE",
              context ->
                  profiles(context)
                      .flatMap(
                          table ->
                              table.keys().stream()
                                  .map(
                                      key ->
                                          row(
                                              table.name(),
                                              Identifiers.list(key.columns()),
                                              key.primary(),
                                              key.origin(),
                                              Columns.rounded(key.confidence()))))),
          table(
              "dependencies",
              TABLE + "determinant_columns, dependent_column, confidence DOUBLE, origin",
              context -> profiles(context).flatMap(table -> dependencies(table, context))),
          table(
              "correlations",
              TABLE + "column_a, column_b, coefficient DOUBLE, strength DOUBLE",
              context ->
                  profiles(context)
                      .flatMap(
                          table ->
                              table.regularities().correlations().stream()
                                  .map(
                                      pair ->
                                          row(
                                              table.name(),
                                              pair.a(),
                                              pair.b(),
                                              Math.round(pair.coefficient() * 1e4) / 1e4,
                                              Math.round(pair.strength() * 1e4) / 1e4)))),
          table(
              "association_rules",
              TABLE + "antecedent, consequent, support DOUBLE, confidence DOUBLE",
              context ->
                  profiles(context)
                      .flatMap(
                          table ->
                              table.regularities().rules().stream()
                                  .map(
                                      rule ->
                                          row(
                                              table.name(),
                                              rule.antecedent(),
                                              rule.consequent(),
                                              Columns.rounded(rule.support()),
                                              Columns.rounded(rule.confidence()))))),
          table(
              "clusters",
              COLUMN + "center_value, fraction DOUBLE, outlier_fraction DOUBLE",
              context ->
                  perColumn(
                      context,
                      (name, column) ->
                          column.clusters().stream()
                              .map(
                                  cluster ->
                                      row(
                                          name,
                                          cluster.center(),
                                          Columns.rounded(cluster.fraction()),
                                          Columns.rounded(cluster.outlierFraction()))))),
          EdgeTables.EDGES,
          EdgeTables.FOREIGN_KEYS,
          EdgeTables.SOURCE_EDGES);

  private LinkageSchema() {}

  static RowFunction table(String name, String columns, Function<Context, Stream<Object[]>> rows) {
    return new RowFunction(
        name, List.of(), Columns.of(columns), (arguments, context) -> rows.apply(context).toList());
  }

  private static Stream<Object[]> tables(Context context) {
    Map<TableName, TableState> states = context.index().states();
    return profiles(context)
        .map(
            table ->
                row(
                    table.name(),
                    table.rowCount(),
                    table.sampledRows(),
                    context.cleanliness().of(table),
                    requireNonNull(states.get(table.name())).changedFraction(),
                    Instant.ofEpochMilli(table.indexedAtMillis())));
  }

  private static Object[] source(SourceEntry source, Context context) {
    Optional<IndexStore.SourceStatus> status = context.index().status(source.name());
    String words =
        status
            .map(known -> known.failure() == null ? "indexed" : "failed: " + known.failure())
            .orElse("not indexed");
    return row(
        source.name(),
        context.catalog().sources().kind(source.name()).orElse(null),
        source.publicLocation(),
        words,
        status.map(IndexStore.SourceStatus::indexedAt).orElse(null));
  }

  /** Examines the files as they are now, so it needs no index. */
  private static Stream<Object[]> files(Context context) {
    Catalog catalog = context.catalog();
    return catalog.sources().names().stream()
        .filter(source -> catalog.sources().kind(source).equals(Optional.of("files")))
        .flatMap(source -> catalog.tablesOf(source).stream())
        .map(table -> file(table, catalog));
  }

  private static Object[] file(TableName table, Catalog catalog) {
    try {
      TableSchema.Reading reading = catalog.describe(table).reading().orElseThrow();
      return reading.warnings().isEmpty()
          ? row(table, "readable", reading.method(), null)
          : row(table, "warning", reading.method(), String.join(" ", reading.warnings()));
    } catch (CivilizerException failure) {
      if (failure.state() == SqlState.CANCELLED) {
        throw failure;
      }
      return row(table, "unreadable", null, failure.getMessage());
    }
  }

  /** Those that were discovered and that nobody has ruled on, then those that people added. */
  private static Stream<Object[]> dependencies(TableProfile table, Context context) {
    List<DependencyVerdict> verdicts = context.decisions().dependencies(table.name());
    List<Dependency> discovered = table.regularities().dependencies();
    return Stream.concat(
        discovered.stream()
            .filter(
                rule ->
                    verdicts.stream()
                        .noneMatch(
                            verdict -> verdict.isAbout(rule.determinants(), rule.dependent())))
            .map(
                rule ->
                    row(
                        table.name(),
                        Identifiers.list(rule.determinants()),
                        rule.dependent(),
                        Columns.rounded(rule.confidence()),
                        Origin.DISCOVERED)),
        verdicts.stream()
            .filter(DependencyVerdict::isConfirmed)
            .map(
                rule ->
                    row(
                        table.name(),
                        Identifiers.list(rule.determinants()),
                        rule.dependent(),
                        1.0,
                        Origin.CONFIRMED)));
  }

  private static Stream<TableProfile> profiles(Context context) {
    return context.index().profiles().values().stream();
  }

  private static Stream<Object[]> perColumn(
      Context context, BiFunction<ColumnName, ColumnProfile, Stream<Object[]>> rows) {
    return profiles(context)
        .flatMap(
            table ->
                table.columns().stream()
                    .flatMap(column -> rows.apply(table.name().column(column.name()), column)));
  }
}
