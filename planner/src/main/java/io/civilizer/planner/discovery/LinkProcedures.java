package io.civilizer.planner.discovery;

import io.civilizer.core.linkage.Edge;
import io.civilizer.core.linkage.Joins;
import io.civilizer.core.linkage.LinkVerdict;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.store.DecisionStore;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.extension.Arguments;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.IndexedNames;
import io.civilizer.planner.extension.Parameter;
import io.civilizer.planner.extension.Procedure;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** {@code confirm_link} and {@code reject_link}. */
public final class LinkProcedures {
  private static final Parameter FROM = Parameter.required("from_columns", ColumnType.TEXT);
  private static final Parameter TO = Parameter.required("to_columns", ColumnType.TEXT);
  private static final Pattern COMMA = Pattern.compile(",");

  public static final List<Procedure> ALL =
      List.of(
          new Procedure(
              "confirm_link",
              List.of(FROM, TO),
              (arguments, context) -> record(arguments, context, true)),
          new Procedure(
              "reject_link",
              List.of(FROM, TO),
              (arguments, context) -> record(arguments, context, false)));

  private LinkProcedures() {}

  private static long record(Arguments arguments, Context context, boolean confirmed) {
    Edge.End from = end(arguments, FROM, context);
    Edge.End to = end(arguments, TO, context);
    if (from.columns().size() != to.columns().size() || from.equals(to)) {
      throw arguments.invalid(TO, "must name as many columns as from_columns, and other ones");
    }
    double coverage = 1;
    for (int index = 0; index < from.columns().size(); index++) {
      ColumnName a = from.table().column(from.columns().get(index));
      ColumnName b = to.table().column(to.columns().get(index));
      ColumnType left = context.index().profile(a.table(), "link").column(a.column()).type();
      ColumnType right = context.index().profile(b.table(), "link").column(b.column()).type();
      if (confirmed && !Joins.canCompare(left, right)) {
        throw arguments.invalid(
            TO, "cannot be joined: " + a + " is " + left + ", and " + b + " is " + right);
      }
      coverage =
          Math.min(
              coverage,
              context
                  .index()
                  .sketch(a)
                  .flatMap(values -> context.index().sketch(b).map(values::containmentIn))
                  .orElse(1.0));
    }
    if (confirmed
        && coverage < context.configuration().settings().share(Setting.INCLUSION_THRESHOLD)) {
      context.warn(
          "Only "
              + Text.percent(coverage)
              + " of the values of "
              + from
              + " seem to be in "
              + to
              + ". If the link is the wrong way round, CALL undo().");
    }
    try (DecisionStore store = DecisionStore.open(context.workspace())) {
      store.record(new LinkVerdict(from, to, confirmed, coverage, context.user()));
    }
    return 1;
  }

  /** After the first, the columns of a list need no table. */
  private static Edge.End end(Arguments arguments, Parameter parameter, Context context) {
    IndexedNames names = new IndexedNames(context, "change a link");
    List<String> texts = Identifiers.split(arguments.text(parameter), COMMA);
    TableName table = names.column(texts.get(0)).table();
    List<ColumnName> columns =
        IntStream.range(0, texts.size())
            .mapToObj(
                index ->
                    names.column(
                        index > 0 && Identifiers.parts(texts.get(index)).size() == 1
                            ? table + "." + texts.get(index)
                            : texts.get(index)))
            .toList();
    if (columns.stream().anyMatch(column -> !column.table().equals(table))
        || Set.copyOf(columns).size() < columns.size()) {
      throw arguments.invalid(parameter, "must name columns of one table, each once");
    }
    return new Edge.End(table, columns.stream().map(ColumnName::column).toList());
  }
}
