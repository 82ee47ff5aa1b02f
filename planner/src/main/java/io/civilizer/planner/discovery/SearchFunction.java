package io.civilizer.planner.discovery;

import io.civilizer.core.discovery.Search;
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

/** {@code search(keywords, top, look_in)}. */
public final class SearchFunction {
  private static final Parameter KEYWORDS = Parameter.required("keywords", ColumnType.TEXT);
  private static final Parameter LOOK_IN = Parameter.optional("look_in", ColumnType.TEXT);

  public static final TableFunction INSTANCE =
      new RowFunction(
          "search",
          List.of(KEYWORDS, Arguments.TOP, LOOK_IN),
          Columns.of("schema_name, table_name, column_name, score DOUBLE, evidence"),
          SearchFunction::search);

  private SearchFunction() {}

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
    return new Search(new IndexedNames(context, "search").requireIndex())
        .find(arguments.text(KEYWORDS), scope).stream()
            .limit(arguments.top())
            .map(hit -> Columns.row(hit.column(), Columns.rounded(hit.score()), hit.evidence()))
            .toList();
  }
}
