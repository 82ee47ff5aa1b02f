package io.civilizer.planner.language;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.cancel.Checkpoints;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.function.DeclaredFunctions;
import io.civilizer.planner.parse.NodePositions;
import io.civilizer.planner.parse.QueryForms;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSampleSpec;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;

/** Binds the items of FROM clauses, and the expressions that see their columns. */
final class FromBinder {
  private final Binder binder;
  private final Pivots pivots;

  /** The clauses that are visible, innermost first. */
  private final Deque<FromClause> scopes = new ArrayDeque<>();

  /** The names in subqueries that stand for an outer query's columns, with that query's clause. */
  private final IdentityHashMap<SqlNode, FromClause> outerNames = new IdentityHashMap<>();

  private int unnamed;

  FromBinder(Binder binder) {
    this.binder = binder;
    pivots = new Pivots(binder);
  }

  FromClause bind(SqlNode from) {
    return bind(from, FromClause.NONE);
  }

  /** Binds an expression over the clause's columns and those of the queries around it. */
  SqlNode expression(SqlNode expression, FromClause from) {
    scopes.push(from);
    try {
      SqlNode bound =
          Nodes.replace(
              binder.bind(expression),
              part ->
                  part instanceof SqlIdentifier name && name.isSimple()
                      ? standIn(name.getSimple()).map(Nodes::copy).or(() -> sessionUser(name))
                      : Optional.empty());
      if (scopes.size() > 1) {
        for (SqlNode name : Nodes.find(bound, SqlIdentifier.class::isInstance)) {
          scopes.stream()
              .filter(scope -> scope.offers((SqlIdentifier) name))
              .findFirst()
              .filter(scope -> !scope.equals(from))
              .ifPresent(scope -> outerNames.put(name, scope));
        }
      }
      return bound;
    } finally {
      scopes.pop();
    }
  }

  /** Computes in a bound query the aggregates of its columns that stand in its subqueries. */
  SqlSelect withOuterAggregates(SqlSelect select, FromClause from) {
    return outerNames.values().stream().anyMatch(from::equals)
        ? new OuterAggregates(from, name -> from.equals(outerNames.get(name))).lift(select)
        : select;
  }

  /** Lets a bound query that aggregates read the columns of the queries around it. */
  SqlSelect withOuterColumns(SqlSelect select, FromClause from) {
    return outerNames.isEmpty() ? select : OuterColumns.lift(select, from, outerNames::containsKey);
  }

  /** The keyword USER or CURRENT_ROLE, unless a column has that name and may be meant. */
  private Optional<SqlNode> sessionUser(SqlIdentifier name) {
    return name.getSimple().matches("(?i)user|current_role")
            && !name.isComponentQuoted(0)
            && !name.getParserPosition().equals(SqlParserPos.ZERO)
            && scopes.stream().noneMatch(scope -> scope.offers(name))
        ? Optional.of(
            binder.bind(Nodes.function("current_user", name.getParserPosition(), List.of())))
        : Optional.empty();
  }

  /** What a name stands for, if Calcite would not know it. */
  private Optional<SqlNode> standIn(String name) {
    for (FromClause scope : scopes) {
      List<FromClause.Offered> found = scope.matching(name);
      if (!found.isEmpty()) {
        return found.size() == 1 && found.get(0).isMerged()
            ? Optional.of(found.get(0).value())
            : Optional.empty();
      }
    }
    return scopes.stream()
        .flatMap(scope -> scope.input(name).stream())
        .findFirst()
        .filter(FromClause.Input::isScalar)
        .map(input -> input.columns().get(0).value());
  }

  /** {@code before} is what a lateral item may refer to. */
  private FromClause bind(SqlNode from, FromClause before) {
    Checkpoints.pass();
    if (from instanceof SqlJoin join) {
      return join(regrouped(join));
    } else if (from.getKind() == SqlKind.TABLESAMPLE) {
      return bind(sampled((SqlCall) from), before);
    }
    List<SqlNode> aliases =
        from.getKind() == SqlKind.AS ? Util.skip(((SqlCall) from).getOperandList()) : List.of();
    SqlNode item = SqlUtil.stripAs(from);
    if (item.getKind() == SqlKind.LATERAL
        && ((SqlCall) item).operand(0).getKind() == SqlKind.COLLECTION_TABLE) {
      item = ((SqlCall) item).operand(0);
    }
    Optional<String> alias =
        aliases.stream().findFirst().map(name -> ((SqlIdentifier) name).getSimple());
    List<SqlNode> columns = aliases.isEmpty() ? List.of() : Util.skip(aliases);
    if (item instanceof SqlIdentifier name) {
      SqlIdentifier table = binder.bindTable(name);
      return input(
          table, alias.orElse(Util.last(table.names)), binder.names.of(table), columns, false);
    } else if (item.getKind() == SqlKind.COLLECTION_TABLE
        || Nodes.isCall(item, QueryForms.WITH_ORDINALITY)) {
      return function((SqlCall) item, alias, columns, before);
    }
    SqlNode query;
    if (item.getKind() == SqlKind.LATERAL) {
      query =
          Nodes.call(SqlStdOperatorTable.LATERAL, expression(((SqlCall) item).operand(0), before));
    } else if (Nodes.isCall(item, QueryForms.RECORDS)) {
      query =
          Nodes.call(
              SqlStdOperatorTable.LATERAL, expression(JsonRecords.query((SqlCall) item), before));
    } else if (Nodes.isCall(item, QueryForms.PIVOT)) {
      query =
          binder.bind(
              pivots.pivot((SqlCall) item, bind(Nodes.copy(((SqlCall) item).<SqlNode>operand(0)))));
    } else if (Nodes.isCall(item, QueryForms.UNPIVOT)) {
      query =
          binder.bind(
              Pivots.unpivot(
                  (SqlCall) item, bind(Nodes.copy(((SqlCall) item).<SqlNode>operand(0)))));
    } else if (item.isA(SqlKind.QUERY)) {
      query = binder.bind(item);
    } else {
      throw CivilizerException.unsupported(item.getKind() + " in FROM")
          .at(NodePositions.start(item.getParserPosition()));
    }
    List<ResultNames.Field> fields = binder.names.of(query);
    return input(
        query,
        alias.orElseGet(() -> "$query" + ++unnamed),
        fields,
        columns,
        query.getKind() == SqlKind.VALUES && fields.size() == 1);
  }

  private FromClause function(
      SqlCall item, Optional<String> alias, List<SqlNode> columns, FromClause before) {
    boolean isNumbered = Nodes.isCall(item, QueryForms.WITH_ORDINALITY);
    SqlCall call = (isNumbered ? item.<SqlCall>operand(0) : item).operand(0);
    String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
    if (CatalogFunctions.has(name)
        && binder.catalogSyntax.expand(call) instanceof SqlCall meant
        && SetFunctions.isCall(meant)) {
      call = meant;
    }
    if (SetFunctions.isCall(call)) {
      List<SqlNode> operands =
          call.getOperandList().stream().map(operand -> expression(operand, before)).toList();
      List<SqlCall> calls =
          List.of(
              Nodes.function(
                  call.getOperator().getName().toLowerCase(Locale.ROOT),
                  call.getParserPosition(),
                  operands));
      List<String> names = new ArrayList<>(SetFunctions.columns(calls.get(0), alias.orElse(name)));
      boolean isScalar = names.size() == 1;
      if (isNumbered) {
        names.add("ordinality");
      }
      return input(
          SetFunctions.rows(calls, isNumbered),
          alias.orElse(name),
          names.stream().map(ResultNames.Field::named).toList(),
          columns,
          isScalar);
    } else if (QueryForms.givesRecords(name)) {
      throw JsonRecords.misused(call);
    } else if (isNumbered) {
      throw Nodes.failure(
          SqlState.UNSUPPORTED,
          call,
          "Cannot number the rows of "
              + name
              + " with WITH ORDINALITY. Select row_number() OVER (ORDER BY ...) instead.");
    } else if (CatalogFunctions.givesTable(name)) {
      SqlNode rows = binder.bind(binder.catalogSyntax.expand(call));
      return input(rows, alias.orElse(name), binder.names.of(rows), columns, false);
    } else if (!binder.isTableFunction(name)
        && (DeclaredFunctions.named(name).isPresent() || CatalogFunctions.has(name))) {
      SqlNode value =
          Nodes.as(
              Nodes.function(name, call.getParserPosition(), call.getOperandList()),
              alias.orElse(name));
      SqlNode row = expression(Nodes.select(List.of(value), null), before);
      return input(
          Nodes.call(SqlStdOperatorTable.LATERAL, row),
          alias.orElse(name),
          binder.names.of(row),
          columns,
          true);
    }
    SqlNode table = binder.bindFunction(call);
    return input(table, alias.orElse(name), binder.names.of(table), columns, false);
  }

  private FromClause input(
      SqlNode bound,
      String alias,
      List<ResultNames.Field> own,
      List<SqlNode> columns,
      boolean isScalar) {
    if (!own.isEmpty() && columns.size() > own.size()) {
      throw Nodes.invalid(
          columns.get(own.size()),
          "Cannot name "
              + columns.size()
              + " columns of "
              + alias
              + ", which has "
              + own.size()
              + ". Shorten the list.");
    }
    List<ResultNames.Field> fields = ResultNames.renamed(own, columns);
    boolean lists =
        !columns.isEmpty()
            || ResultNames.needsList(bound)
            || bound.isA(Set.of(SqlKind.UNNEST, SqlKind.LATERAL));
    return FromClause.of(
        new FromClause.Input(
            Nodes.as(bound, alias, lists ? ResultNames.names(fields) : List.of()),
            fields,
            columns.isEmpty() ? binder.schema.schemaOf(bound) : Optional.empty(),
            isScalar));
  }

  private FromClause join(SqlJoin join) {
    FromClause left = bind(join.getLeft());
    FromClause right = bind(join.getRight(), left);
    join.setLeft(left.node());
    join.setRight(right.node());
    FromClause both =
        new FromClause(
            join,
            concat(left.inputs(), right.inputs()),
            concat(left.columns(), right.columns()),
            join.getJoinType() == JoinType.COMMA ? left.columns().size() : left.afterComma());
    if (join.getConditionType() == JoinConditionType.ON) {
      join.setOperand(5, expression(requireNonNull(join.getCondition()), both));
    } else if (join.isNatural() || join.getConditionType() == JoinConditionType.USING) {
      return UsingJoins.merge(join, left, right, both.inputs());
    }
    return both;
  }

  /** A comma binds more loosely than JOIN, which tells whose rows a right or full join keeps. */
  private static SqlJoin regrouped(SqlJoin join) {
    if (join.getJoinType() != JoinType.RIGHT && join.getJoinType() != JoinType.FULL) {
      return join;
    }
    for (SqlJoin above = join; above.getLeft() instanceof SqlJoin below; above = below) {
      if (below.getJoinType() == JoinType.COMMA) {
        above.setLeft(below.getRight());
        below.setRight(join);
        return below;
      }
    }
    return join;
  }

  /** Both of PostgreSQL's methods take each row with the given chance. */
  private static SqlNode sampled(SqlCall sample) {
    if (!(SqlLiteral.sampleValue(sample.operand(1))
            instanceof SqlSampleSpec.SqlTableSampleSpec spec)
        || spec.isRepeatable()) {
      throw Nodes.failure(
          SqlState.UNSUPPORTED,
          sample,
          "Cannot repeat a TABLESAMPLE. For the same rows each time, filter on a key, as in"
              + " md5(id::text) < '2'.");
    } else if (spec.sampleRate.compareTo(BigDecimal.ONE) > 0) {
      throw Nodes.failure(
          SqlState.INVALID_ARGUMENT,
          sample,
          "Cannot sample more than all rows. Give TABLESAMPLE a percentage from 0 to 100.");
    }
    SqlNode table = sample.operand(0);
    SqlSelect rows = QueryForms.allOf(table);
    rows.setWhere(
        Nodes.call(
            SqlStdOperatorTable.LESS_THAN,
            Nodes.function("random", sample.getParserPosition(), List.of()),
            SqlLiteral.createExactNumeric(spec.sampleRate.toPlainString(), SqlParserPos.ZERO)));
    String alias = SqlValidatorUtil.alias(table);
    return alias == null ? rows : Nodes.as(rows, alias);
  }

  private static <T> List<T> concat(List<T> a, List<T> b) {
    return Stream.concat(a.stream(), b.stream()).toList();
  }
}
