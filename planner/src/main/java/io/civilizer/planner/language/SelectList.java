package io.civilizer.planner.language;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import io.civilizer.core.cancel.Checkpoints;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.function.AggregateFunction;
import io.civilizer.core.name.NameLookup;
import io.civilizer.planner.parse.QueryForms;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;

/** A bound select list, in which the stars are written out and each item has a name of its own. */
final class SelectList {
  private static final String PRESENT = "$present";

  private final FromClause from;
  private final FromBinder expressions;
  private final List<Item> items = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();
  private final Set<String> marked = new HashSet<>();
  private boolean isComplete = true;

  /** A name that is implied gives way to the same one that is a column's or an alias. */
  private record Item(SqlNode value, SqlIdentifier name, String label, boolean isImplied) {}

  SelectList(List<SqlNode> typed, FromClause from, FromBinder expressions) {
    this.from = from;
    this.expressions = expressions;
    typed.forEach(this::add);
  }

  /** Each item under its unique name. */
  List<SqlNode> nodes() {
    List<String> names = uniqueNames();
    List<SqlNode> nodes = new ArrayList<>();
    for (Item item : items) {
      SqlParserPos position = item.value.getParserPosition();
      nodes.add(
          isStar(item.value)
              ? item.value
              : SqlStdOperatorTable.AS.createCall(
                  position, item.value, item.name.setName(0, names.get(nodes.size()))));
    }
    return nodes;
  }

  List<ResultNames.Field> fields() {
    return isComplete
        ? Streams.zip(
                uniqueNames().stream(),
                items.stream(),
                (name, item) -> new ResultNames.Field(name, item.label, null))
            .toList()
        : List.of();
  }

  /** Binds an expression of this query. {@code count(t.*)} counts the rows in which t has one. */
  SqlNode bind(SqlNode expression) {
    return expressions.expression(
        Nodes.replace(
            expression,
            part ->
                part instanceof SqlCall call
                        && AggregateFunction.COUNT.isCalledBy(call.getOperator())
                        && call.operandCount() == 1
                        && call.operand(0) instanceof SqlIdentifier star
                        && star.isStar()
                        && star.names.size() > 1
                    ? from.input(star.names.get(star.names.size() - 2))
                        .map(input -> counted(call, input))
                    : Optional.empty()),
        from);
  }

  /** The columns that a star stands for, with those that it replaces as they were typed. */
  static List<FromClause.Offered> expand(SqlNode item, FromClause from) {
    SqlIdentifier star =
        item instanceof SqlCall changed ? changed.operand(0) : (SqlIdentifier) item;
    List<FromClause.Offered> columns =
        new ArrayList<>(
            star.names.size() == 1
                ? from.columns()
                : from.input(star.names.get(star.names.size() - 2))
                    .map(FromClause.Input::columns)
                    .orElse(List.of()));
    if (item instanceof SqlCall changed) {
      for (SqlNode excluded : changed.<SqlNodeList>operand(1)) {
        columns.removeAll(named((SqlIdentifier) excluded, columns, from));
      }
      for (SqlNode node : changed.<SqlNodeList>operand(2)) {
        if (!(node instanceof SqlCall replacement && node.getKind() == SqlKind.AS)) {
          throw Nodes.invalid(
              node, "Cannot tell which column to replace. Write REPLACE (value AS column).");
        }
        for (FromClause.Offered column : named(replacement.operand(1), columns, from)) {
          columns.set(
              columns.indexOf(column),
              new FromClause.Offered(column.field(), replacement.operand(0), false));
        }
      }
      if (columns.isEmpty()) {
        throw Nodes.invalid(item, "EXCLUDE leaves no column. Keep at least one.");
      }
    }
    return columns;
  }

  static boolean isStar(SqlNode item) {
    return (item instanceof SqlIdentifier name && name.isStar())
        || Nodes.isCall(item, QueryForms.CHANGED_STAR);
  }

  /** The columns that have the name, of which there must be some. */
  static List<FromClause.Offered> named(
      SqlIdentifier name, List<FromClause.Offered> columns, FromClause from) {
    List<FromClause.Offered> found =
        name.isSimple()
            ? NameLookup.matchingTyped(name.getSimple(), columns, FromClause.Offered::name)
            : columns.stream().filter(column -> from.areSame(column.value(), name)).toList();
    if (found.isEmpty()) {
      String typed = Util.last(name.names);
      throw Nodes.failure(
              SqlState.UNKNOWN_COLUMN,
              name,
              "Unknown column "
                  + name
                  + ". "
                  + NameLookup.suggestion(
                      typed, columns.stream().map(column -> column.field().label()).toList()))
          .about(typed);
    }
    return found;
  }

  private void add(SqlNode item) {
    Checkpoints.pass();
    if (isStar(item)) {
      List<FromClause.Offered> columns = expand(item, from);
      if (columns.isEmpty()) {
        // It is an outer query's, or Calcite tells what is wrong with it.
        isComplete = false;
        add(item, Nodes.name("*"), "*", false);
      }
      for (FromClause.Offered column : columns) {
        SqlNode value = Nodes.copy(column.value());
        // A view keeps a repeated name as id0, and stored views refer to it so.
        String name =
            SqlValidatorUtil.uniquify(column.name(), taken, SqlValidatorUtil.EXPR_SUGGESTER);
        add(
            value instanceof SqlIdentifier known && !known.isSimple()
                ? value.clone(item.getParserPosition())
                : bind(value),
            Nodes.name(name),
            column.field().label(),
            false);
      }
    } else if (item instanceof SqlCall named && item.getKind() == SqlKind.AS) {
      SqlIdentifier alias = named.operand(1);
      add(bind(named.operand(0)), alias, alias.getSimple(), false);
    } else {
      String name = ImpliedNames.of(item);
      String label = ownSpelling(item).filter(name::equalsIgnoreCase).orElse(name);
      add(bind(item), Nodes.name(name), label, !(item instanceof SqlIdentifier));
    }
  }

  /** How a column, which may be cast, spells itself: {@code TABLE_NAME} gives table_name. */
  private Optional<String> ownSpelling(SqlNode item) {
    if (item instanceof SqlCall cast && cast.getKind() == SqlKind.CAST) {
      return ownSpelling(cast.operand(0));
    }
    return item instanceof SqlIdentifier name
        ? from.column(name).map(column -> column.field().label())
        : Optional.empty();
  }

  private void add(SqlNode value, SqlIdentifier name, String label, boolean isImplied) {
    items.add(new Item(value, name, label, isImplied));
    if (!isImplied) {
      taken.add(name.getSimple());
    }
  }

  private List<String> uniqueNames() {
    Multiset<String> given = HashMultiset.create();
    Multiset<String> all = HashMultiset.create();
    for (Item item : items) {
      all.add(item.name.getSimple());
      given.add(item.name.getSimple(), item.isImplied ? 0 : 1);
    }
    List<String> names = new ArrayList<>();
    for (Item item : items) {
      String name = item.name.getSimple();
      names.add(
          (item.isImplied ? all : given).count(name) > 1
              ? ResultNames.repeated(name, names.size())
              : name);
    }
    return names;
  }

  /** A row may hold only NULLs, so the table gets a column that none does. */
  private SqlNode counted(SqlCall count, FromClause.Input input) {
    SqlCall item = input.item();
    if (count.getFunctionQuantifier() != null || item.operandCount() > 2) {
      throw Nodes.failure(
          SqlState.UNSUPPORTED,
          count,
          "Cannot count the whole rows of " + input.alias() + " here. Count one of its columns.");
    }
    if (marked.add(input.alias())) {
      item.setOperand(
          0,
          Nodes.select(
              List.of(SqlIdentifier.star(SqlParserPos.ZERO), Nodes.as(Nodes.number(1), PRESENT)),
              Nodes.as(item.operand(0), input.alias())));
    }
    return count
        .getOperator()
        .createCall(count.getParserPosition(), Nodes.name(input.alias(), PRESENT));
  }
}
