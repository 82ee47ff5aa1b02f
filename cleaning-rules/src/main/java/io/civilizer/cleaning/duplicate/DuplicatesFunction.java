package io.civilizer.cleaning.duplicate;

import static java.util.stream.Collectors.toSet;

import io.civilizer.cleaning.pair.KeyedTable;
import io.civilizer.cleaning.pair.PairAnswers;
import io.civilizer.cleaning.pair.RecordLoader;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.Remarks;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.store.Json;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.discovery.profile.ColumnProfile;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.provenance.ViewProvenance;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.BuiltInColumns;
import io.civilizer.planner.routine.Parameter;
import io.civilizer.planner.routine.RowFunction;
import io.civilizer.planner.routine.TableFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;

/** {@code duplicates(table_name)}: the rows that describe the same thing as another row. */
public record DuplicatesFunction(
    Queries queries,
    WorkspaceSnapshot snapshot,
    RecordLoader records,
    ViewProvenance views,
    Remarks remarks) {
  private static final Parameter TABLE_NAME = Parameter.required("table_name", ColumnType.TEXT);

  public TableFunction function() {
    return new RowFunction(
        "duplicates",
        List.of(TABLE_NAME),
        BuiltInColumns.of("cluster_id BIGINT, row_key, file_row BIGINT, similarity DOUBLE, cells"),
        this::duplicates);
  }

  private List<Object[]> duplicates(Arguments arguments) {
    TableProfile profile = views.profile(arguments.text(TABLE_NAME), queries, "find duplicates");
    KeyedTable table = records.open(profile.name());
    if (!Column.names(table.schema().columns())
        .equals(profile.columns().stream().map(ColumnProfile::name).toList())) {
      throw new CivilizerException(
          SqlState.NOT_READY,
          "Cannot find the duplicates of "
              + profile.name()
              + ": its columns have changed since it was indexed. Run `civilizer index`, or CALL"
              + " refresh_index().");
    }
    RelNode rows = table.rows().get();
    ClusterAnswers answers =
        new ClusterAnswers(
            table, rows, new PairAnswers(snapshot, remarks).on(List.of(table)), queries);
    List<DuplicateFinder.Cluster> found =
        new ArrayList<>(
            DuplicateFinder.thorough(rows, profile, references(profile.name()), answers, queries));
    found.addAll(VerbatimRows.beside(found, rows, profile, queries));
    List<Object[]> result = new ArrayList<>();
    long clusterId = 0;
    List<DuplicateFinder.Cluster> clusters = answers.imposeOn(found);
    table
        .follower()
        .noteListed(
            clusters.stream().flatMap(cluster -> cluster.rows().stream()).map(table::keyOf),
            records.listed());
    for (DuplicateFinder.Cluster cluster : clusters) {
      clusterId++;
      for (int member = 0; member < cluster.rows().size(); member++) {
        Object[] row = cluster.rows().get(member);
        result.add(
            BuiltInColumns.row(
                clusterId,
                table.keyOf(row).json(),
                table.fileRowOf(row),
                BuiltInColumns.rounded(cluster.similarities().get(member)),
                cells(table, row)));
      }
    }
    return result;
  }

  /** The name and the value of each column. */
  private static String cells(KeyedTable table, Object[] row) {
    List<String> names = Column.names(table.schema().columns());
    return Json.write(
        IntStream.range(0, names.size())
            .mapToObj(at -> Arrays.asList(names.get(at), Values.textOrNull(row[at])))
            .toList());
  }

  private Set<String> references(TableName table) {
    return snapshot.links().at(table, Set.of(Edge.Relation.FOREIGN_KEY)).stream()
        .filter(edge -> edge.from().table().equals(table))
        .flatMap(edge -> edge.from().columns().stream())
        .collect(toSet());
  }
}
