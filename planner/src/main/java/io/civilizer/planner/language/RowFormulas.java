package io.civilizer.planner.language;

import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.function.DateFunction;
import io.civilizer.core.function.DeclaredFunction;
import io.civilizer.core.function.DeclaredFunctions;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableSchema;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.parse.StatementParser;
import io.civilizer.planner.routine.Arguments;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a user's text to an expression over one row of a table, whose value depends on nothing
 * else. The text is parsed by itself, and never becomes part of a statement's text.
 */
public final class RowFormulas {
  private static final BuiltIns NONE = BuiltIns.of(List.of());

  private static final String OTHER_ROWS = "An aggregate or a window function reads other rows";

  private final Queries queries;
  private final WorkspaceSnapshot snapshot;

  public RowFormulas(Queries queries, WorkspaceSnapshot snapshot) {
    this.queries = queries;
    this.snapshot = snapshot;
  }

  /** The expression's tree, once it is known to read one row. */
  public SqlNode parse(String text) {

    SqlNode expression = StatementParser.expression(text, snapshot.configuration().settings());
    requireOneRow(expression);
    return expression;
  }

  /** The rows with each expression's value after their own columns. These may read the clock. */
  public QueryCompiler.Query appended(List<String> texts, TableName name, Arguments.Relation rows) {
    return select(
        Stream.concat(
                Stream.of(SqlIdentifier.star(SqlParserPos.ZERO)), texts.stream().map(this::parse))
            .toList(),
        name,
        rows);
  }

  /** The expression over the table's columns. It must have the same value at all times. */
  public RexNode compile(String text, TableSchema table) {
    if (text.isBlank()) {
      throw refusal("The expression is empty");
    }
    Arguments.Relation rows =
        new Arguments.Relation(table.columns(), () -> new SourceScan(queries.cluster(), table));
    RelNode plan = select(List.of(parse(text)), table.name(), rows).plan().get();
    if (plan instanceof SourceScan) {
      return RexInputRef.of(0, plan.getRowType());
    }
    if (!(plan instanceof Project project)
        || !(project.getInput() instanceof SourceScan)
        || project.containsOver()) {
      throw refusal(OTHER_ROWS);
    }
    RexNode formula = project.getProjects().get(0);
    requireTimeless(formula);
    return formula;
  }

  private QueryCompiler.Query select(List<SqlNode> items, TableName name, Arguments.Relation rows) {
    return new ViewCompiler(queries, snapshot, () -> NONE, view -> Optional.empty())
        .compiler(PinnedNames.none(false))
        .selection(items, name, rows);
  }

  private static void requireOneRow(SqlNode expression) {
    if (!Placeholders.in(expression).isEmpty()) {
      throw refusal("A ? has no value here");
    }
    expression.accept(
        new SqlBasicVisitor<@Nullable Void>() {
          @Override
          public @Nullable Void visit(SqlCall call) {
            if (call.isA(SqlKind.QUERY)) {
              throw refusal("A subquery reads other rows");
            } else if (call.getKind() == SqlKind.OVER
                || DeclaredFunctions.named(call.getOperator().getName())
                    .filter(
                        function -> function.declaration().kind() != DeclaredFunction.Kind.SCALAR)
                    .isPresent()) {
              throw refusal(OTHER_ROWS);
            } else if (Layer.isDraw(call)) {
              throw refusal(
                  call.getOperator().getName().toUpperCase(Locale.ROOT)
                      + " differs from one query to the next");
            } else if (CatalogSyntax.readsFacts(call)) {
              throw refusal("The catalog and the session differ from one user to the next");
            } else if (SetFunctions.isCall(call)) {
              throw refusal(call.getOperator().getName() + " gives rows, and not one value");
            }
            return super.visit(call);
          }

          @Override
          public @Nullable Void visit(SqlIdentifier name) {
            if (name.isStar()) {
              throw refusal("A * is not one value");
            }
            return null;
          }
        });
  }

  private static void requireTimeless(RexNode formula) {
    if (formula instanceof RexCall call) {
      SqlOperator operator = call.getOperator();
      if (operator.isDynamicFunction()
          || !operator.isDeterministic()
          || operator.getName().equalsIgnoreCase(DateFunction.NOW.sqlName())) {
        throw refusal(
            (DateFunction.NOW.isCalledBy(operator) ? "The present time" : operator.getName())
                + " differs from one query to the next");
      }
      call.getOperands().forEach(RowFormulas::requireTimeless);
    }
  }

  private static CivilizerException refusal(String cause) {
    return new CivilizerException(
        SqlState.INVALID_ARGUMENT,
        cause + ". Use only the row's own columns, constants and functions of those.");
  }
}
