package io.civilizer.planner.language;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import io.civilizer.planner.parse.GrammarNodes;
import io.civilizer.planner.parse.QueryForms;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Binds a SELECT, and rewrites the forms that Calcite lacks into those that it has. */
final class SelectBinder {
  private final Binder binder;
  private final FromBinder tables;

  SelectBinder(Binder binder) {
    this.binder = binder;
    tables = new FromBinder(binder);
  }

  SqlNode bind(SqlOrderBy ordered) {
    SqlSelect select =
        ordered.query instanceof SqlSelect own ? own : QueryForms.allOf(ordered.query);
    select.setOrderBy(ordered.orderList);
    select.setOffset(ordered.offset);
    select.setFetch(ordered.fetch);
    return bind(select);
  }

  SqlNode bind(SqlSelect select) {
    FromClause from = select.getFrom() == null ? FromClause.NONE : tables.bind(select.getFrom());
    select.setFrom(from.inputs().isEmpty() ? null : from.node());
    List<SqlNode> typed = select.getSelectList();
    binder.catalogSyntax.noteAliases(typed);
    List<SqlNode> distinctOn =
        Nodes.isCall(typed.get(0), GrammarNodes.DISTINCT_ON)
            ? ((SqlCall) typed.get(0)).getOperandList()
            : List.of();
    SelectList list = new SelectList(distinctOn.isEmpty() ? typed : Util.skip(typed), from, tables);
    List<SqlNode> items = list.nodes();
    select.setSelectList(Nodes.list(items));
    select.setWhere(optional(select.getWhere(), list::bind));
    select.setHaving(optional(select.getHaving(), list::bind));
    select.setQualify(optional(select.getQualify(), list::bind));
    select.setOperand(6, list.bind(select.getWindowList()));
    select.setOffset(
        optional(select.getOffset(), count -> tables.expression(count, FromClause.NONE)));
    select.setFetch(
        optional(select.getFetch(), count -> tables.expression(count, FromClause.NONE)));
    if (select.getGroup() != null) {
      select.setGroupBy(GroupKeys.of((SqlNodeList) list.bind(select.getGroup()), items));
    }
    // The keys of DISTINCT ON are read as those of ORDER BY are, and go before them for now.
    List<SqlNode> keys = new ArrayList<>();
    for (SqlNode key :
        Iterables.concat(
            distinctOn, requireNonNullElse(select.getOrderList(), SqlNodeList.EMPTY))) {
      keys.addAll(SortKeys.resolve(key, items, from, list::bind));
    }
    select.setOrderBy(Nodes.list(keys));
    NamedWindows.merge(select, from);
    if (select.getGroup() == null
        && select.getHaving() == null
        && Nodes.aggregates(Nodes.list(keys))
        && !Nodes.aggregates(select.getSelectList())) {
      // Calcite looks everywhere but in ORDER BY for what makes one group of all rows.
      select.setHaving(SqlLiteral.createBoolean(true, SqlParserPos.ZERO));
    }
    ImpliedCasts.alignWithKeys(select, from);
    GroupKeys.addDependents(select, from).forEach(binder.schema::reliesOnKey);
    SqlSelect whole = tables.withOuterAggregates(select, from);
    if (whole.equals(select)) {
      whole = tables.withOuterColumns(select, from);
    }
    if (whole.isDistinct()
        && whole.hasOrderBy()
        && Nodes.contains(whole.getSelectList(), part -> part.getKind() == SqlKind.OVER)) {
      // Calcite does not find a window of ORDER BY among the distinct columns.
      whole = new Layer(whole, from).build();
    }
    whole = SelectedSets.expand(Layer.withHavingOutside(whole, from), from);
    whole = distinctOn.isEmpty() ? whole : DistinctOn.apply(whole, distinctOn.size(), from);
    whole = RowLimits.apply(whole, from);
    if (!whole.hasOrderBy()) {
      whole.setOrderBy(null);
    }
    binder.names.note(whole, list.fields());
    return whole;
  }

  private static @Nullable SqlNode optional(@Nullable SqlNode clause, UnaryOperator<SqlNode> bind) {
    return clause == null ? null : bind.apply(clause);
  }
}
