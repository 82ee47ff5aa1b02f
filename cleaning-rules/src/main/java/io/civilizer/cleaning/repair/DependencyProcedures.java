package io.civilizer.cleaning.repair;

import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.DependencyVerdict;
import io.civilizer.core.store.DecisionStore;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.extension.Arguments;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.IndexedNames;
import io.civilizer.planner.extension.Parameter;
import io.civilizer.planner.extension.Procedure;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** {@code add_dependency} and {@code reject_dependency}. */
public final class DependencyProcedures {
  private static final Parameter TABLE = Parameter.required("table_name", ColumnType.TEXT);
  private static final Parameter DETERMINANTS =
      Parameter.required("determinant_columns", ColumnType.TEXT);
  private static final Parameter DEPENDENT =
      Parameter.required("dependent_column", ColumnType.TEXT);
  private static final Pattern COMMA = Pattern.compile(",");

  public static final List<Procedure> ALL =
      List.of(procedure("add_dependency", true), procedure("reject_dependency", false));

  private DependencyProcedures() {}

  private static Procedure procedure(String name, boolean confirms) {
    return new Procedure(
        name,
        List.of(TABLE, DETERMINANTS, DEPENDENT),
        (arguments, context) -> record(arguments, context, confirms));
  }

  private static long record(Arguments arguments, Context context, boolean confirms) {
    IndexedNames names = new IndexedNames(context, "change a dependency");
    TableName table = names.table(arguments.text(TABLE)).name();
    UnaryOperator<String> column = text -> names.column(table + "." + text).column();
    List<String> determinants =
        Identifiers.split(arguments.text(DETERMINANTS), COMMA).stream()
            .map(column)
            .distinct()
            .toList();
    String dependent = column.apply(arguments.text(DEPENDENT));
    if (determinants.contains(dependent)) {
      throw arguments.invalid(DEPENDENT, "must not be one of determinant_columns");
    }
    try (DecisionStore store = DecisionStore.open(context.workspace())) {
      store.record(new DependencyVerdict(table, determinants, dependent, confirms), context.user());
    }
    return 1;
  }
}
