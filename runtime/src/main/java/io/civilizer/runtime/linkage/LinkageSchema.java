package io.civilizer.runtime.linkage;

import static io.civilizer.planner.routine.BuiltInColumns.row;
import static io.civilizer.planner.routine.RowFunction.table;
import static java.util.Objects.requireNonNull;

import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.decision.DependencyVerdict;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.workspace.SourceEntry;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.Dependency;
import io.civilizer.discovery.profile.Origin;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.IndexStore;
import io.civilizer.discovery.store.TableState;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.estimate.Cleanliness;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.RowFunction;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The tables of the {@code linkage} schema that show the sources and their profiles. */
public record LinkageSchema(WorkspaceSnapshot snapshot, Catalog catalog, Cleanliness quality) {
  private static final String TABLE = "schema_name, table_name, ";
  private static final String COLUMN = TABLE + "column_name, ";

  public List<RowFunction> all() {
    return List.of(
        table(
            "sources",
            "source_name, kind, location, status, indexed_at TIMESTAMP",
            () ->
                snapshot.configuration().sources().values().stream().map(source -> source(source))),
        table(
            "tables",
            TABLE
                + "row_count BIGINT, sampled_rows BIGINT, cleanliness DOUBLE, changed_fraction"
                + " DOUBLE, indexed_at TIMESTAMP, is_examined BOOLEAN, source_name",
            this::tables),
        table(
            "changes",
            "changed_at TIMESTAMP, kind, " + COLUMN + "detail",
            () ->
                snapshot.index().changes().stream()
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
            () ->
                perColumn(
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
                                quality.of(name),
                                column.exact())))),
        table(
            "histograms",
            COLUMN + "low_value, high_value, row_count BIGINT",
            () ->
                perColumn(
                    (name, column) ->
                        column.histogram().stream()
                            .map(bucket -> row(name, bucket.low(), bucket.high(), bucket.rows())))),
        table(
            "frequent_values",
            COLUMN + "cell_value, row_count BIGINT",
            () ->
                perColumn(
                    (name, column) ->
                        column.frequentValues().stream()
                            .map(value -> row(name, value.value(), value.rows())))),
        table(
            "patterns",
            COLUMN + "format, fraction DOUBLE",
            () ->
                perColumn(
                    (name, column) ->
                        column.patterns().stream()
                            .map(pattern -> row(name, pattern.format(), pattern.fraction())))),
        table(
            "keywords",
            COLUMN + "keyword, ref_count BIGINT",
            () ->
                snapshot.index().postings().keywords().stream()
                    .map(
                        keyword -> row(keyword.column(), keyword.term(), (long) keyword.amount()))),
        table(
            "keys",
            TABLE + "key_columns, is_primary BOOLEAN, origin, confidence DOUBLE",
            () ->
                profiles()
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
                                            BuiltInColumns.rounded(key.confidence()))))),
        table(
            "dependencies",
            TABLE + "determinant_columns, dependent_column, confidence DOUBLE, origin",
            () -> profiles().flatMap(table -> dependencies(table))),
        table(
            "correlations",
            TABLE + "column_a, column_b, coefficient DOUBLE, strength DOUBLE",
            () ->
                profiles()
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
            () ->
                profiles()
                    .flatMap(
                        table ->
                            table.regularities().rules().stream()
                                .map(
                                    rule ->
                                        row(
                                            table.name(),
                                            rule.antecedent(),
                                            rule.consequent(),
                                            BuiltInColumns.rounded(rule.support()),
                                            BuiltInColumns.rounded(rule.confidence()))))),
        table(
            "clusters",
            COLUMN + "center_value, fraction DOUBLE, outlier_fraction DOUBLE",
            () ->
                perColumn(
                    (name, column) ->
                        column.clusters().stream()
                            .map(
                                cluster ->
                                    row(
                                        name,
                                        cluster.center(),
                                        BuiltInColumns.rounded(cluster.fraction()),
                                        BuiltInColumns.rounded(cluster.outlierFraction()))))));
  }

  private Stream<Object[]> tables() {
    Map<TableName, TableState> states = snapshot.index().states();
    Map<TableName, String> sources = snapshot.index().sourcesOfTables();
    return profiles()
        .map(
            table ->
                row(
                    table.name(),
                    table.rowCount(),
                    table.sampledRows(),
                    quality.of(table),
                    requireNonNull(states.get(table.name())).changedFraction(),
                    Instant.ofEpochMilli(table.indexedAtMillis()),
                    quality.isExamined(table),
                    sources.get(table.name())));
  }

  private Object[] source(SourceEntry source) {
    Optional<IndexStore.SourceStatus> status = snapshot.index().status(source.name());
    String words =
        status
            .map(known -> known.failure() == null ? "indexed" : "failed: " + known.failure())
            .orElse("not indexed");
    return row(
        source.name(),
        catalog.sources().kind(source.name()).orElse(null),
        source.publicLocation(),
        words,
        status.map(IndexStore.SourceStatus::indexedAt).orElse(null));
  }

  /** Those that were discovered and that nobody has ruled on, then those that people added. */
  private Stream<Object[]> dependencies(TableProfile table) {
    List<DependencyVerdict> verdicts = snapshot.decisions().dependencies(table.name());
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
                        BuiltInColumns.rounded(rule.confidence()),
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

  private Stream<TableProfile> profiles() {
    return snapshot.index().profiles().values().stream();
  }

  private Stream<Object[]> perColumn(BiFunction<ColumnName, ColumnProfile, Stream<Object[]>> rows) {
    return profiles()
        .flatMap(
            table ->
                table.columns().stream()
                    .flatMap(column -> rows.apply(table.name().column(column.name()), column)));
  }
}
