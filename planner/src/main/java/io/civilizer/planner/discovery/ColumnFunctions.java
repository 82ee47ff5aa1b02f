package io.civilizer.planner.discovery;

import io.civilizer.core.discovery.Hit;
import io.civilizer.core.discovery.Neighbours;
import io.civilizer.core.discovery.RangeSearch;
import io.civilizer.core.discovery.Search;
import io.civilizer.core.fuzzy.FuzzyJoin;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import io.civilizer.planner.extension.Arguments;
import io.civilizer.planner.extension.Columns;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.IndexedNames;
import io.civilizer.planner.extension.Parameter;
import io.civilizer.planner.extension.RowFunction;
import io.civilizer.planner.extension.TableFunction;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.tools.RelBuilder;

/** The table functions that find columns and values. */
public final class ColumnFunctions {
  private static final Parameter KEYWORDS = Parameter.required("keywords", ColumnType.TEXT);
  private static final Parameter LOOK_IN = Parameter.optional("look_in", ColumnType.TEXT);
  private static final Parameter LOW = Parameter.required("low", ColumnType.DOUBLE);
  private static final Parameter HIGH = Parameter.required("high", ColumnType.DOUBLE);
  private static final Parameter COLUMN_NAME = Parameter.required("column_name", ColumnType.TEXT);
  private static final Parameter NAME = Parameter.required("name", ColumnType.TEXT);
  private static final Parameter FROM_COLUMN = Parameter.required("from_column", ColumnType.TEXT);
  private static final Parameter TO_COLUMN = Parameter.required("to_column", ColumnType.TEXT);
  private static final Parameter MIN_PRECISION =
      Parameter.optional("min_precision", ColumnType.DOUBLE);
  private static final List<Column> HITS =
      Columns.of("schema_name, table_name, column_name, score DOUBLE, evidence");

  /** The values of both columns are matched in the heap. */
  private static final int MOST_FUZZY_VALUES = 200_000;

  public static final List<TableFunction> ALL =
      List.of(
          new RowFunction(
              "search", List.of(KEYWORDS, Arguments.TOP, LOOK_IN), HITS, ColumnFunctions::search),
          new RowFunction(
              "search_range",
              List.of(LOW, HIGH, Arguments.TOP),
              HITS,
              ColumnFunctions::searchRange),
          new RowFunction(
              "similar_columns",
              List.of(COLUMN_NAME, Arguments.TOP),
              HITS,
              ColumnFunctions::similarColumns),
          new RowFunction(
              "joinable",
              List.of(NAME, Arguments.TOP),
              Columns.of(
                  "from_columns, to_schema, to_table, to_columns, containment DOUBLE, score DOUBLE,"
                      + " evidence"),
              ColumnFunctions::joinable),
          new RowFunction(
              "fuzzy_matches",
              List.of(FROM_COLUMN, TO_COLUMN, MIN_PRECISION),
              Columns.of("from_value, to_value, similarity DOUBLE"),
              ColumnFunctions::fuzzyMatches));

  private ColumnFunctions() {}

  private static List<Object[]> search(Arguments arguments, Context context) {
    String place = arguments.optionalText(LOOK_IN).orElse("all");
    Search.Scope scope =
        Stream.of(Search.Scope.values())
            .filter(known -> known.name().equalsIgnoreCase(place))
            .findFirst()
            .orElseThrow(
                () ->
                    arguments.invalid(
                        LOOK_IN,
                        "must be 'all', 'names' or 'values', and is " + Values.display(place)));
    return rows(
        new Search(new IndexedNames(context, "search").requireIndex(), scope)
            .find(arguments.text(KEYWORDS), arguments.top()));
  }

  /** NULL leaves that end open. */
  private static List<Object[]> searchRange(Arguments arguments, Context context) {
    double low = arguments.number(LOW).orElse(Double.NEGATIVE_INFINITY);
    double high = arguments.number(HIGH).orElse(Double.POSITIVE_INFINITY);
    if (!(low <= high)) {
      throw arguments.invalid(LOW, "must not be above high");
    }
    return rows(
        RangeSearch.find(
            new IndexedNames(context, "search").requireIndex(), low, high, arguments.top()));
  }

  private static List<Object[]> similarColumns(Arguments arguments, Context context) {
    ColumnName column =
        new IndexedNames(context, "find similar columns").column(arguments.text(COLUMN_NAME));
    return rows(
        new Neighbours(context.index(), context.links()).similarTo(column, arguments.top()));
  }

  private static List<Object[]> joinable(Arguments arguments, Context context) {
    IndexedNames names = new IndexedNames(context, "find joins");
    String name = arguments.text(NAME);
    Edge.End asked;
    if (names.isTable(name) || (Identifiers.parts(name).size() == 1 && !names.isColumn(name))) {
      TableProfile table = names.table(name);
      asked =
          new Edge.End(table.name(), table.columns().stream().map(ColumnProfile::name).toList());
    } else {
      asked = Edge.End.of(names.column(name));
    }
    return new Neighbours(context.index(), context.links())
        .joinable(asked.table(), asked.columns(), arguments.top()).stream()
            .map(
                join ->
                    Columns.row(
                        Identifiers.list(join.from().columns()),
                        join.to().table(),
                        Identifiers.list(join.to().columns()),
                        Columns.rounded(join.containment()),
                        Columns.rounded(join.score()),
                        join.evidence()))
            .toList();
  }

  private static List<Object[]> fuzzyMatches(Arguments arguments, Context context) {
    double precision = arguments.share(MIN_PRECISION, 0.9);
    return FuzzyJoin.match(
            values(arguments, FROM_COLUMN, context),
            values(arguments, TO_COLUMN, context),
            precision,
            context.cancellation()::check)
        .stream()
        .map(match -> Columns.row(match.from(), match.to(), Columns.rounded(match.similarity())))
        .toList();
  }

  private static List<String> values(Arguments arguments, Parameter parameter, Context context) {
    ColumnName column = new IndexedNames(context, "match values").column(arguments.text(parameter));
    RelBuilder plan = context.from(column.table());
    plan.project(plan.field(context.catalog().describe(column.table()).require(column.column())));
    List<Object[]> rows =
        context
            .run(
                plan.filter(plan.isNotNull(plan.field(0)))
                    .distinct()
                    .limit(0, MOST_FUZZY_VALUES + 1)
                    .build())
            .toList();
    if (rows.size() > MOST_FUZZY_VALUES) {
      throw arguments.invalid(
          parameter,
          "may have at most "
              + Text.count(MOST_FUZZY_VALUES, "distinct value")
              + ", and "
              + column
              + " has more");
    }
    return rows.stream().map(row -> Values.text(row[0])).sorted().toList();
  }

  private static List<Object[]> rows(List<Hit> hits) {
    return hits.stream()
        .map(hit -> Columns.row(hit.column(), Columns.rounded(hit.score()), hit.evidence()))
        .toList();
  }
}
