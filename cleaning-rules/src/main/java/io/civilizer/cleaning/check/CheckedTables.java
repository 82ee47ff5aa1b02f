package io.civilizer.cleaning.check;

import io.civilizer.core.decision.View;
import io.civilizer.core.engine.Queries;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.language.RowFormulas;
import io.civilizer.planner.language.SqlCompiler;
import io.civilizer.planner.parse.StatementParser;
import java.util.Set;

/**
 * Finds the tables and the views that checks name.
 *
 * @param beingChecked those whose checks the statement is running
 */
public record CheckedTables(
    Queries queries,
    WorkspaceSnapshot snapshot,
    SqlCompiler compiler,
    Set<TableName> beingChecked) {
  /** The table or view that the text would name in a query. */
  public CheckedTable find(String typed) {
    return open(compiler.views().resolve(Identifiers.parts(typed)));
  }

  /** A materialized view is checked by its query, so that stale rows cannot pass for it. */
  public CheckedTable open(TableName name) {
    if (name.schema().equals(View.SCHEMA)) {
      String all = "SELECT * FROM " + View.SCHEMA + "." + Identifiers.quote(name.table());
      return new CheckedTable(
          name, compiler.query(compiler.parse(all), false).columns(), () -> compiler.plan(all));
    }
    return new CheckedTable(
        name,
        queries.catalog().describe(name).columns(),
        () -> queries.repaired(queries.scan(name)));
  }

  /** What the text means for the table. */
  public Expectation read(CheckedTable table, String text) {
    return new CheckSyntax(table, this, conditions(table)).read(text);
  }

  /** Whether the text is one SQL expression, so that brackets around it keep its meaning. */
  public boolean isExpression(String text) {
    try {
      StatementParser.expression(text, snapshot.configuration().settings());
      return true;
    } catch (CivilizerException malformed) {
      return false;
    }
  }

  RowConditions conditions(CheckedTable table) {
    return new RowConditions(table, queries, new RowFormulas(queries, snapshot));
  }
}
