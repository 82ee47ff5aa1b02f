package io.civilizer.planner.discovery;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.discovery.SchemaFilling;
import io.civilizer.core.discovery.UnionSearch;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.extension.Arguments;
import io.civilizer.planner.extension.Columns;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.IndexedNames;
import io.civilizer.planner.extension.Parameter;
import io.civilizer.planner.extension.RowFunction;
import io.civilizer.planner.extension.TableFunction;
import io.civilizer.planner.joinpath.PathSql;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The table functions that find tables. */
public final class TableFunctions {
  private static final Parameter TABLE_NAME = Parameter.required("table_name", ColumnType.TEXT);
  private static final Parameter ATTRIBUTES = Parameter.required("attributes", ColumnType.TEXT);
  private static final List<Parameter> OF_TABLE = List.of(TABLE_NAME, Arguments.TOP);
  private static final Pattern COMMA = Pattern.compile(",");

  /** What a join that repeats the table's rows keeps of its score. */
  private static final double MULTIPLYING = 0.4;

  public static final List<TableFunction> ALL =
      List.of(
          new RowFunction(
              "unionable",
              OF_TABLE,
              Columns.of("schema_name, table_name, score DOUBLE, column_mapping, evidence"),
              TableFunctions::unionable),
          new RowFunction(
              "subsumption",
              OF_TABLE,
              Columns.of("schema_name, table_name, relation, score DOUBLE, evidence"),
              TableFunctions::subsumption),
          new RowFunction(
              "fill_schema",
              List.of(ATTRIBUTES, Arguments.TOP),
              Columns.of("table_names, column_names, score DOUBLE, evidence"),
              TableFunctions::fillSchema),
          new RowFunction(
              "extend_table",
              OF_TABLE,
              Columns.of("schema_name, table_name, column_name, score DOUBLE, query_sql, evidence"),
              TableFunctions::extendTable));

  private TableFunctions() {}

  private static List<Object[]> unionable(Arguments arguments, Context context) {
    return UnionSearch.find(context.index(), table(arguments, context).name(), arguments.top())
        .stream()
        .map(
            found ->
                Columns.row(
                    found.table(),
                    Columns.rounded(found.match().score()),
                    found.match().mapping().stream()
                        .map(
                            pair ->
                                Identifiers.display(pair.from())
                                    + " = "
                                    + Identifiers.display(pair.to()))
                        .collect(joining(", ")),
                    found.match().evidence()))
        .toList();
  }

  /** The relation is that of the listed table to the given one. */
  private static List<Object[]> subsumption(Arguments arguments, Context context) {
    TableName table = table(arguments, context).name();
    return context.links().at(table, Set.of(Edge.Relation.SUBSUMPTION)).stream()
        .sorted(Comparator.comparingDouble(edge -> -edge.weight()))
        .limit(arguments.top())
        .map(
            edge -> {
              TableProfile lesser = context.index().profile(edge.from().table(), "compare tables");
              TableProfile greater = context.index().profile(edge.to().table(), "compare tables");
              boolean equal =
                  edge.weight() >= 1
                      && lesser.rowCount() == greater.rowCount()
                      && lesser.columns().size() == greater.columns().size();
              return Columns.row(
                  edge.across(table),
                  equal ? "equal" : lesser.name().equals(table) ? "contains" : "contained",
                  Columns.rounded(edge.weight()),
                  edge.evidence());
            })
        .toList();
  }

  private static List<Object[]> fillSchema(Arguments arguments, Context context) {
    List<String> attributes = Identifiers.split(arguments.text(ATTRIBUTES), COMMA);
    if (attributes.stream().anyMatch(attribute -> Text.words(attribute).isEmpty())) {
      throw arguments.invalid(ATTRIBUTES, "must be a list such as 'customer name, city, total'");
    }
    return new SchemaFilling(
            new IndexedNames(context, "fill a schema").requireIndex(), context.links(), attributes)
        .find(arguments.top()).stream()
            .map(
                filling -> {
                  List<String> missing =
                      IntStream.range(0, attributes.size())
                          .filter(index -> filling.columns().get(index).isEmpty())
                          .mapToObj(attributes::get)
                          .toList();
                  return Columns.row(
                      filling.tables().stream().map(TableName::toString).collect(joining(", ")),
                      filling.columns().stream()
                          .flatMap(Optional::stream)
                          .map(ColumnName::toString)
                          .collect(joining(", ")),
                      Columns.rounded(filling.score()),
                      (filling.tables().size() == 1
                              ? "The table has "
                              : "Joined by foreign keys, they have ")
                          + (missing.isEmpty()
                              ? "every attribute."
                              : "all but " + String.join(", ", missing) + "."));
                })
            .toList();
  }

  private static List<Object[]> extendTable(Arguments arguments, Context context) {
    TableProfile table = table(arguments, context);
    Map<ColumnName, Object[]> rows = new LinkedHashMap<>();
    for (Edge link : context.links().at(table.name(), Set.of(Edge.Relation.FOREIGN_KEY))) {
      TableProfile other = context.index().profile(link.across(table.name()), "extend a table");
      boolean outward = link.from().table().equals(table.name());
      boolean multiplies = !outward && !other.isUnique(link.from().columns());
      double matched =
          link.exactCoverage()
              * (outward
                  ? 1 - table.column(link.from().columns().get(0)).nullFraction()
                  : Math.min(
                      1,
                      (double) other.column(link.from().columns().get(0)).distinctCount()
                          / Math.max(1, table.rowCount())));
      for (ColumnProfile column :
          other.equals(table) ? List.<ColumnProfile>of() : other.columns()) {
        if (!link.at(other.name()).columns().contains(column.name())
            && column.distinctCount() > 0) {
          ColumnName added = other.name().column(column.name());
          double score =
              link.weight()
                  * matched
                  * (1 - column.nullFraction())
                  * (multiplies ? MULTIPLYING : 1);
          rows.merge(
              added,
              Columns.row(
                  added,
                  Columns.rounded(score),
                  PathSql.extending(table, link, added, context),
                  "Joins "
                      + link.from()
                      + " to "
                      + link.to()
                      + ", which fills about "
                      + Text.percent(matched * (1 - column.nullFraction()))
                      + " of the rows"
                      + (multiplies ? ", and repeats them." : ".")),
              BinaryOperator.maxBy(Comparator.comparingDouble(row -> (Double) row[3])));
        }
      }
    }
    return rows.values().stream()
        .sorted(Comparator.comparingDouble(row -> -(Double) row[3]))
        .limit(arguments.top())
        .toList();
  }

  private static TableProfile table(Arguments arguments, Context context) {
    return new IndexedNames(context, "find related tables").table(arguments.text(TABLE_NAME));
  }
}
