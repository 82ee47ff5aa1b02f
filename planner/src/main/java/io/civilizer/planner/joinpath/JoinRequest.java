package io.civilizer.planner.joinpath;

import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.extension.Arguments;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.IndexedNames;
import io.civilizer.planner.extension.Parameter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What {@code compose} or {@code join_paths} is asked for.
 *
 * @param viaTables tables that must lie between the asked ones
 * @param viaColumns columns that a join must use
 * @param keep the table whose rows all stay
 * @param sizeWeight how far size counts against cleanliness
 */
record JoinRequest(
    List<Attribute> attributes,
    Set<TableName> viaTables,
    Set<ColumnName> viaColumns,
    Optional<TableName> keep,
    double sizeWeight) {
  static final Parameter ATTRIBUTES = Parameter.required("attributes", ColumnType.TEXT);
  static final Parameter VIA = Parameter.optional("via", ColumnType.TEXT);
  static final Parameter KEEP = Parameter.optional("keep", ColumnType.TEXT);
  static final Parameter SIZE_WEIGHT = Parameter.optional("size_weight", ColumnType.DOUBLE);

  private static final Pattern COMMA = Pattern.compile(",");
  private static final Pattern AS = Pattern.compile("(?i)\\sas\\s");

  /** A column of the result. */
  record Attribute(ColumnName column, String label) {}

  static JoinRequest of(Arguments arguments, Context context) {
    IndexedNames names = names(context);
    List<Attribute> attributes = attributes(arguments, context);
    Set<TableName> viaTables = new LinkedHashSet<>();
    Set<ColumnName> viaColumns = new LinkedHashSet<>();
    for (String via : Identifiers.split(arguments.optionalText(VIA).orElse(""), COMMA)) {
      if (!via.isEmpty()
          && (names.isTable(via) || (Identifiers.parts(via).size() == 1 && !names.isColumn(via)))) {
        viaTables.add(names.table(via).name());
      } else if (!via.isEmpty()) {
        viaColumns.add(names.column(via));
      }
    }
    return new JoinRequest(
        attributes,
        viaTables,
        viaColumns,
        arguments
            .optionalText(KEEP)
            .filter(keep -> !keep.isBlank())
            .map(keep -> names.table(keep).name()),
        arguments.share(SIZE_WEIGHT, 0.5));
  }

  /** Each takes its alias, or its column's name, or {@code table_column} where two would clash. */
  static List<Attribute> attributes(Arguments arguments, Context context) {
    List<List<String>> items =
        Identifiers.split(arguments.text(ATTRIBUTES), COMMA).stream()
            .map(item -> Identifiers.split(item, AS))
            .toList();
    if (items.stream().anyMatch(item -> item.size() > 2 || item.contains(""))) {
      throw arguments.invalid(
          ATTRIBUTES, "must be a list such as 'orders.total, customers.name AS customer'");
    }
    List<Attribute> plain =
        items.stream()
            .map(
                item -> {
                  ColumnName column = names(context).column(item.get(0));
                  return new Attribute(
                      column,
                      item.size() == 2 ? Identifiers.unquote(item.get(1)) : column.column());
                })
            .toList();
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
              attribute.column(),
              Identifiers.claim(
                  (clashes ? attribute.column().table().table() + "_" : "") + attribute.label(),
                  taken)));
    }
    return attributes;
  }

  /** The tables at which a path may end. */
  Set<TableName> askedTables() {
    return Stream.concat(
            attributes.stream().map(attribute -> attribute.column().table()), keep.stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** The tables that every path holds. */
  Set<TableName> requiredTables() {
    Set<TableName> tables = askedTables();
    tables.addAll(viaTables);
    viaColumns.forEach(column -> tables.add(column.table()));
    return tables;
  }

  private static IndexedNames names(Context context) {
    return new IndexedNames(context, "find a join path");
  }
}
