package io.civilizer.planner.language;

import com.google.common.base.Throwables;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Subtype;
import io.civilizer.planner.parse.ComplexityLimits;
import io.civilizer.planner.parse.NodePositions;
import io.civilizer.planner.routine.Arguments;
import io.civilizer.planner.routine.Procedure;
import io.civilizer.planner.split.RandomDraws;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Validates one query, or the queries within one {@code CALL}, and makes the logical plans. */
public final class QueryCompiler {
  private static final OperatorTable OPERATORS = new OperatorTable();

  private final Queries queries;
  private final BuiltIns builtIns;

  private final Binder binder;

  /** Whether the plan will only be run, and not traced or stored. */
  private final boolean isForRows;

  private final boolean isView;

  private final CalciteCatalogReader catalog;
  private final ZoneId zone;

  /** A valid query, its result's columns, and what makes its plan. */
  public record Query(
      List<Column> columns,
      IntFunction<Subtype> subtypes,
      Set<Integer> vectors,
      Function<SqlDynamicParam, Optional<ColumnType>> placeholderTypes,
      Supplier<RelNode> plan) {
    /** What the text of each column holds. */
    public List<Subtype> allSubtypes() {
      return IntStream.range(0, columns.size()).mapToObj(subtypes).toList();
    }
  }

  QueryCompiler(Queries queries, BuiltIns builtIns, ViewCompiler views, PinnedNames pins) {

    this.queries = queries;
    this.builtIns = builtIns;
    zone = pins.zone;
    isView = !pins.within.isEmpty();
    isForRows = pins.readsStoredRows && pins.within.isEmpty();
    binder = new Binder(queries, builtIns, views, pins, this::evaluate, this::relation);
    catalog =
        new CalciteCatalogReader(
            binder.schema.root,
            new NameMatcher(),
            List.of(List.of()),
            CalciteTypes.FACTORY,
            CalciteConnectionConfig.DEFAULT) {};
  }

  /** The factories that one statement's plans share. */
  public static RelOptCluster newCluster(
      Cancellation cancellation, Supplier<RelMetadataQuery> metadata) {
    RelOptCluster cluster =
        RelOptCluster.create(
            new HepPlanner(
                HepProgram.builder().build(), org.apache.calcite.plan.Contexts.of(cancellation)),
            new ExactRexBuilder());
    cluster.setMetadataQuerySupplier(metadata);
    return cluster;
  }

  Query query(SqlNode query) {
    SqlNode bound = binder.bind(query);
    return validate(isForRows ? TextCalls.padResult(bound) : bound, isForRows);
  }

  /** The query that selects the items from the rows. */
  Query selection(List<SqlNode> items, TableName name, Arguments.Relation rows) {
    SqlNode select =
        Nodes.select(items.stream().map(binder::bind).toList(), binder.schema.register(name, rows));
    return validate(select, false);
  }

  /** Checks a {@code CALL}, and returns what performs it. */
  LongSupplier call(SqlCall statement) {
    return action((SqlCall) binder.bind(statement.operand(0)));
  }

  private LongSupplier action(SqlCall call) {
    Procedure procedure = RoutineCalls.routine(call, builtIns.procedures(), "procedure");
    Arguments arguments = RoutineCalls.arguments(call, procedure, this::evaluate, this::relation);
    return () -> procedure.action().applyAsLong(arguments);
  }

  /** Checks a {@code CALL}, and tells the types of the placeholders within its arguments. */
  Function<SqlDynamicParam, Optional<ColumnType>> describeCall(SqlCall statement) {
    SqlCall call = (SqlCall) binder.bind(statement.operand(0));
    var unused = action(call);
    List<SqlNode> computed =
        call.getOperandList().stream()
            .map(
                argument ->
                    argument.getKind() == SqlKind.ARGUMENT_ASSIGNMENT
                        ? ((SqlCall) argument).<SqlNode>operand(0)
                        : argument)
            .filter(argument -> argument instanceof SqlCall && !Placeholders.in(argument).isEmpty())
            .toList();
    return computed.isEmpty()
        ? placeholder -> Optional.empty()
        : row(computed, call.getParserPosition()).placeholderTypes();
  }

  private Query row(List<SqlNode> values, SqlParserPos position) {
    return validate(
        SqlStdOperatorTable.VALUES.createCall(
            position, SqlStdOperatorTable.ROW.createCall(position, values)),
        false);
  }

  private Query validate(SqlNode bound, boolean isForClient) {
    QueryValidator validator = new QueryValidator(OPERATORS, catalog);
    SqlNode valid = explained(() -> validator.validate(bound));
    List<Column> columns =
        binder.names.apply(
            bound, CalciteTypes.columns(validator.getValidatedNodeType(valid)), isForClient);
    return new Query(
        columns,
        column -> validator.meanings.subtypes.ofColumn(valid, column),
        binder.catalogSyntax.vectorColumns(valid),
        placeholder -> validator.placeholders.typeOf(placeholder).map(CalciteTypes::fromCalcite),
        () ->
            explained(
                () -> {
                  PlanConverter converter =
                      new PlanConverter(
                          validator,
                          catalog,
                          queries.cluster(),
                          OPERATORS,
                          binder.schema,
                          isForClient);
                  RelNode plan =
                      ((ExactRexBuilder) queries.cluster().getRexBuilder())
                          .inZone(zone, () -> converter.convertQuery(valid, false, true).project());
                  plan = InheritedOrder.in(plan);
                  return FileCasts.in(
                      RandomDraws.in(
                          binder.collates ? Collations.in(plan, isView) : plan, queries::builder),
                      queries.catalog());
                }));
  }

  private Arguments.Relation relation(SqlNode bound) {
    Query query = validate(bound, false);
    return new Arguments.Relation(query.columns(), query.plan());
  }

  /** The value of a routine's argument; anything but a literal is a nested query. */
  private @Nullable Object evaluate(SqlNode argument) {
    if (argument instanceof SqlCharStringLiteral text) {
      return text.getValueAs(String.class);
    } else if (argument instanceof SqlNumericLiteral number) {
      return number.getValueAs(BigDecimal.class);
    } else if (SqlUtil.isNullLiteral(argument, false)) {
      return null;
    } else if (!Placeholders.in(argument).isEmpty()) {
      throw new CivilizerException(
              SqlState.INVALID_ARGUMENT,
              "Cannot describe the statement before it has its values: the columns of its result"
                  + " depend on an argument that is a parameter. Write that argument into the SQL"
                  + " as a constant in quotes. The other parameters may stay.")
          .at(NodePositions.start(argument.getParserPosition()));
    }
    return queries
        .run(row(List.of(argument), argument.getParserPosition()).plan().get())
        .toList()
        .get(0)[0];
  }

  private <T> T explained(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException failure) {
      List<Throwable> chain = Throwables.getCausalChain(failure);
      if (Throwables.getRootCause(failure) instanceof StackOverflowError) {
        throw ComplexityLimits.tooDeep(failure);
      }
      if (chain.stream().noneMatch(CivilizerException.class::isInstance)
          && chain.stream().anyMatch(CalciteException.class::isInstance)) {
        throw ValidationErrors.explain(
            failure, binder.schema.columnNames, binder.schema.fileWarnings);
      }
      throw CivilizerException.of(failure);
    }
  }
}
