package io.civilizer.planner.language;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.core.type.Column;
import io.civilizer.core.view.View;
import io.civilizer.planner.extension.Arguments;
import io.civilizer.planner.extension.Columns;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.parse.Parser;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.util.Util;

/** Finds and compiles the workspace's views. A view is its query, planned anew each time. */
public final class Views {

  private final Context context;
  private final Vocabulary vocabulary;
  private final Supplier<List<View>> all;

  /**
   * A view's query.
   *
   * @param plan has its joins chosen, and may have narrower types than the columns
   * @param routines the table functions and built-in tables that it reads
   */
  public record Definition(List<Column> columns, Supplier<RelNode> plan, Set<String> routines) {}

  public Views(Context context, Vocabulary vocabulary) {
    this.context = context;
    this.vocabulary = vocabulary;
    all =
        Suppliers.memoize(
            () ->
                context.workspace().hasDecisions() ? context.decisions().views().all() : List.of());
  }

  public List<View> all() {
    return all.get();
  }

  public List<Column> columns(View view) {
    return read(view.tableName(), Pins.none(true)).columns();
  }

  /** With {@code readsStoredRows} the materialized views that it reads are not expanded. */
  public Definition definition(View view, boolean readsStoredRows) {
    return compile(view, Pins.none(readsStoredRows));
  }

  /** Checks the query of a new view, and returns what makes the view: that plans the query once. */
  public Supplier<View> define(String name, String definition, boolean materialized) {
    SqlNode statement = Parser.parse(definition, context.configuration().settings());
    String cannot = "Cannot create view " + Identifiers.display(name) + ": ";
    if (!statement.isA(SqlKind.QUERY) || !Placeholders.in(statement).isEmpty()) {
      throw new CivilizerException(
          SqlState.INVALID_QUERY, cannot + "its definition must be a query, without any ?.");
    }
    Pins pins = Pins.noting(name);
    QueryCompiler.Query query = new QueryCompiler(context, vocabulary, pins).query(statement);
    Set<String> taken = new HashSet<>();
    for (Column column : query.columns()) {
      if (!taken.add(column.name())) {
        throw new CivilizerException(
            SqlState.AMBIGUOUS,
            cannot
                + "two of its columns are named "
                + Identifiers.display(column.name())
                + ". Rename one with AS.");
      }
    }
    return () -> {
      context.expand(query.plan().get());
      return new View(name, definition, pins.tables, pins.choices, materialized);
    };
  }

  /** The view or the source's table that a name in SQL stands for. */
  TableName resolve(List<String> parts) {
    String name = Util.last(parts);
    boolean isQualified = parts.size() == 2 && parts.get(0).equalsIgnoreCase(View.SCHEMA);
    List<TableName> found = new ArrayList<>();
    if (isQualified || parts.size() == 1) {
      NameLookup.matching(name, all(), View::name).forEach(view -> found.add(view.tableName()));
    }
    if (found.isEmpty()) {
      return isQualified ? new TableName(View.SCHEMA, name) : context.catalog().resolve(parts);
    }
    if (!isQualified) {
      found.addAll(
          NameLookup.matching(name, context.catalog().reachableTables(), TableName::table));
    }
    if (found.size() > 1) {
      throw new CivilizerException(
          SqlState.AMBIGUOUS,
          "Table name "
              + Identifiers.display(name)
              + " is ambiguous. Write one of: "
              + found.stream().map(TableName::toString).collect(joining(", "))
              + ".");
    }
    return found.get(0);
  }

  Arguments.Relation read(TableName name, Pins outer) {
    View view =
        all().stream()
            .filter(each -> each.tableName().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new CivilizerException(
                        SqlState.UNKNOWN_TABLE,
                        "Unknown view "
                            + name
                            + ". "
                            + NameLookup.suggestion(
                                name.table(),
                                all(),
                                View::name,
                                "See linkage.views for the views.")));
    return Optional.of(view)
        .filter(each -> each.materialized() && outer.readsStoredRows)
        .flatMap(each -> context.storedViews().rows(each))
        .orElseGet(
            () -> {
              Definition query = compile(view, outer);
              return new Arguments.Relation(
                  query.columns(),
                  () -> Columns.typed(query.plan().get(), query.columns(), context.builder()));
            });
  }

  private Definition compile(View view, Pins outer) {
    Pins pins = outer.inside(view);
    QueryCompiler.Query query =
        naming(
            view,
            () ->
                new QueryCompiler(context, vocabulary, pins)
                    .query(Parser.parse(view.definition(), context.configuration().settings())));
    return new Definition(
        query.columns(),
        () -> naming(view, () -> context.expand(query.plan().get())),
        pins.routines);
  }

  private static <T> T naming(View view, Supplier<T> work) {
    try {
      return work.get();
    } catch (CivilizerException failure) {
      throw new CivilizerException(
          failure.state(),
          "Cannot read view " + view.tableName() + ". " + failure.getMessage(),
          failure);
    }
  }
}
