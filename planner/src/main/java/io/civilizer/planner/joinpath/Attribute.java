package io.civilizer.planner.joinpath;

import io.civilizer.core.linkage.Edge;
import io.civilizer.core.linkage.LinkageGraph;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.extension.Arguments;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.Parameter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A column of the result.
 *
 * @param versions the column that it comes from, or several that are the same in copies of a table
 */
record Attribute(List<ColumnName> versions, String label) {
  static final Parameter LIST = Parameter.required("attributes", ColumnType.TEXT);
  static final Pattern COMMA = Pattern.compile(",");
  private static final Pattern AS = Pattern.compile("(?i)\\sas\\s");

  /** Each takes its alias, or its column's name, or {@code table_column} where two would clash. */
  static List<Attribute> listed(Arguments arguments, Context context) {
    List<List<String>> items =
        Identifiers.split(arguments.text(LIST), COMMA).stream()
            .map(item -> Identifiers.split(item, AS))
            .toList();
    if (items.stream().anyMatch(item -> item.size() > 2 || item.contains(""))) {
      throw arguments.invalid(
          LIST, "must be a list such as 'orders.total, customers.name AS customer'");
    }
    List<Attribute> plain = new ArrayList<>();
    for (List<String> item : items) {
      List<ColumnName> versions =
          JoinRequest.names(context).columns(item.get(0), found -> areVersions(found, context));
      plain.add(
          new Attribute(
              versions,
              item.size() == 2 ? Identifiers.unquote(item.get(1)) : versions.get(0).column()));
    }
    List<Attribute> attributes = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    for (Attribute attribute : plain) {
      boolean clashes =
          items.get(attributes.size()).size() == 1
              && plain.stream()
                      .filter(other -> other.label().equalsIgnoreCase(attribute.label()))
                      .count()
                  > 1;
      attributes.add(
          new Attribute(
              attribute.versions(),
              Identifiers.claim(
                  (clashes ? attribute.column().table().table() + "_" : "") + attribute.label(),
                  taken)));
    }
    return attributes;
  }

  /** The first of its versions, which is the only one once a copy has been chosen. */
  ColumnName column() {
    return versions.get(0);
  }

  /** From one of the tables, if any of them has it. */
  Attribute from(Set<TableName> tables) {
    return versions.stream()
        .filter(column -> tables.contains(column.table()))
        .findFirst()
        .map(column -> new Attribute(List.of(column), label))
        .orElse(this);
  }

  /** The result's types are fixed before a copy is chosen, so they must be the same in all. */
  private static boolean areVersions(List<ColumnName> columns, Context context) {
    LinkageGraph graph = new LinkageGraph(context.links()::at);
    ColumnName first = columns.get(0);
    return columns.stream()
        .allMatch(
            column ->
                graph
                        .representative(Edge.End.of(column))
                        .equals(graph.representative(Edge.End.of(first)))
                    && type(column, context).equals(type(first, context)));
  }

  static ColumnType type(ColumnName column, Context context) {
    return context.catalog().describe(column.table()).typeOf(column.column());
  }
}
