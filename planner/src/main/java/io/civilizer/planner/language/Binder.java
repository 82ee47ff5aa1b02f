package io.civilizer.planner.language;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.civilizer.core.cancel.Checkpoints;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.function.QueryFunction;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.Routine;
import io.civilizer.planner.routine.TableFunction;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.util.NlsString;
import org.jspecify.annotations.Nullable;

/**
 * Resolves what a statement's FROM clauses name, and enters just that in a {@link StatementSchema}.
 * So a statement touches only the sources it needs, and a table function is one more table.
 */
final class Binder extends SqlShuttle {
  private static final String FUNCTIONS = "$functions";
  private final Queries queries;
  private final BuiltIns builtIns;
  private final PlanBasis basis;
  private final Function<SqlNode, @Nullable Object> evaluate;
  private final Function<SqlNode, Arguments.Relation> compile;
  private final CommonTables commonTables = new CommonTables();
  private final SelectBinder selects = new SelectBinder(this);
  private final TableBinder tables;
  private PinnedNames pins;
  private int calls;

  final ResultNames names = new ResultNames();

  final StatementSchema schema;

  final CatalogSyntax catalogSyntax;

  /** Whether the statement has a COLLATE. */
  boolean collates;

  Binder(
      Queries queries,
      BuiltIns builtIns,
      ViewCompiler views,
      PinnedNames pins,
      Function<SqlNode, @Nullable Object> evaluate,
      Function<SqlNode, Arguments.Relation> compile) {
    this.compile = compile;
    basis = views.basis;
    this.pins = pins;
    this.queries = queries;
    this.builtIns = builtIns;
    this.evaluate = evaluate;
    catalogSyntax =
        new CatalogSyntax(
            views.basis.noting(builtIns.facts()), !pins.within.isEmpty(), pins.routines::add);
    schema = new StatementSchema(queries, names, views.basis);
    tables = new TableBinder(queries, builtIns, views, catalogSyntax, schema);
  }

  SqlNode bind(SqlNode node) {
    return requireNonNull(node.accept(this));
  }

  /** Calcite gives E'...' and U&'...' a character set that it compares with no other. */
  @Override
  public SqlNode visit(SqlLiteral literal) {
    return literal.getValue() instanceof NlsString text && text.getCharsetName() != null
        ? SqlLiteral.createCharString(text.getValue(), literal.getParserPosition())
        : literal;
  }

  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    Checkpoints.pass();
    if (call instanceof SqlWith with) {
      return bindWith(with);
    }
    if (call instanceof SqlOrderBy ordered && ordered.query instanceof SqlWith with) {
      // The ORDER BY of a WITH is parsed outside it, and sees its names all the same.
      SqlNode body =
          new SqlOrderBy(
              ordered.getParserPosition(),
              with.body,
              ordered.orderList,
              ordered.offset,
              ordered.fetch);
      return bindWith(new SqlWith(with.getParserPosition(), with.withList, body));
    }
    if (call instanceof SqlOrderBy ordered) {
      return selects.bind(ordered);
    } else if (call instanceof SqlSelect select) {
      return selects.bind(select);
    } else if (call.getKind() == SqlKind.EXPLICIT_TABLE) {
      call.setOperand(0, bindTable(call.operand(0)));
      return call;
    }
    Optional<SqlNode> rewritten = catalogSyntax.rewrite(call);
    if (rewritten.isPresent()) {
      return bind(rewritten.get());
    }
    collates |= QueryFunction.COLLATE.isCalledBy(call.getOperator());
    SqlCall bound = RowComparisons.apply((SqlCall) requireNonNull(super.visit(call)));
    return ImpliedCasts.apply(CallRewriter.apply(TextCalls.apply(bound)));
  }

  private SqlNode bindWith(SqlWith with) {
    for (SqlNode node : with.withList) {
      SqlWithItem item = (SqlWithItem) node;
      if (item.recursive.booleanValue()) {
        commonTables.push(item);
        if (item.query instanceof SqlCall union && union.getKind() == SqlKind.UNION) {
          // The second part reads the columns of the first.
          union.setOperand(0, bind(union.operand(0)));
          nameColumns(item);
          union.setOperand(1, bind(union.operand(1)));
          continue;
        }
        item.query = bind(item.query);
      } else {
        item.query = bind(item.query);
        commonTables.push(item);
      }
      nameColumns(item);
    }
    with.body = bind(with.body);
    with.withList.forEach(item -> commonTables.pop());
    return with;
  }

  private void nameColumns(SqlWithItem item) {
    List<ResultNames.Field> fields =
        ResultNames.renamed(
            names.of(item.query), requireNonNullElse(item.columnList, SqlNodeList.EMPTY));
    if (item.columnList != null || ResultNames.needsList(item.query)) {
      item.columnList = Nodes.list(fields.stream().map(field -> Nodes.name(field.name())).toList());
    }
    names.note(item, fields);
  }

  boolean isTableFunction(String name) {
    return !NameLookup.matching(name, builtIns.functions(), Routine::name).isEmpty();
  }

  boolean isInView() {
    return !pins.within.isEmpty();
  }

  /** Binds a part of the statement, and runs it at once. */
  List<Object[]> run(SqlNode query) {
    basis.notePassing();
    return queries.run(compile.apply(commonTables.around(bind(query))).plan().get()).toList();
  }

  SqlIdentifier bindTable(SqlIdentifier name) {
    if (name.isSimple()) {
      List<SqlWithItem> common = commonTables.matching(name.getSimple());
      if (!common.isEmpty()) {
        SqlIdentifier bound =
            new SqlIdentifier(common.get(0).name.getSimple(), name.getParserPosition());
        names.note(bound, names.of(common.get(0)));
        return bound;
      }
    }
    return tables.bind(name, pins);
  }

  SqlNode bindFunction(SqlCall typed) {
    PinnedNames outside = pins;
    pins = pins.expanding();
    SqlCall call = (SqlCall) requireNonNull(super.visit(typed));
    pins = outside;
    TableFunction function = RoutineCalls.routine(call, builtIns.functions(), "table function");
    pins.routines.add(function.name());
    basis.notePassing();
    Arguments arguments =
        RoutineCalls.arguments(
            call, function, evaluate, query -> compile.apply(commonTables.around(query)));
    SqlParserPos position = call.getParserPosition();
    return schema.register(
        new TableName(FUNCTIONS, function.name() + "$" + ++calls),
        function.columns(arguments),
        () -> pins.pinned(function.plan(arguments, queries.cluster()), function.name(), position),
        position);
  }
}
