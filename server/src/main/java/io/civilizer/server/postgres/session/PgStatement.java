package io.civilizer.server.postgres.session;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Subtype;
import io.civilizer.runtime.catalog.PgType;
import io.civilizer.runtime.session.Session;
import io.civilizer.runtime.session.StatementDescription;
import io.civilizer.server.postgres.types.PgColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A prepared statement. {@link PgSession#describe} tells its shape, which is worked out only if it
 * is needed: most clients ask for that of the result instead.
 */
public final class PgStatement {
  final SessionCommand command;
  private final String sql;
  private final List<Integer> given;
  private @Nullable List<Integer> types;
  private @Nullable Shape shape;

  /** The types of the parameters by oid, and the columns, if it gives rows. */
  public record Shape(List<Integer> parameters, Optional<List<PgColumn>> columns) {}

  PgStatement(String sql, List<Integer> oids) {
    this.sql = sql;
    command = CommandParser.parse(sql);
    int count = plannerSql().map(CommandWords::countParameters).orElse(0);
    given =
        IntStream.range(0, Math.max(count, oids.size()))
            .mapToObj(index -> index < oids.size() ? oids.get(index) : 0)
            .toList();
  }

  static List<PgColumn> columns(
      List<Column> columns, List<Subtype> subtypes, Set<Integer> vectors) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            index ->
                vectors.contains(index)
                    ? PgColumn.vector(columns.get(index))
                    : PgColumn.of(columns.get(index), subtypes.get(index)))
        .toList();
  }

  public String sql() {
    return sql;
  }

  /** Whether it has nothing but white space and comments. It must not be run then. */
  public boolean isEmpty() {
    return command instanceof SessionCommand.Empty;
  }

  /** Whether it gives rows. Such a statement may be run early, to describe its portal. */
  public boolean givesRows() {
    return command instanceof SessionCommand.Select
        || command instanceof SessionCommand.Show
        || command instanceof SessionCommand.Execute
        || (command instanceof SessionCommand.Fetch fetch && !fetch.onlyMoves());
  }

  /** What the planner gets of it. */
  Optional<String> plannerSql() {
    if (command instanceof SessionCommand.Declare cursor) {
      return Optional.of(cursor.sql());
    }
    return (command instanceof SessionCommand.Select || command instanceof SessionCommand.Act)
        ? Optional.of(sql)
        : Optional.empty();
  }

  /** An oid for each parameter, which is 0 where the client gave none. */
  List<Integer> given() {
    return given;
  }

  /** The columns that the client has been told of, which every run must then have. */
  Optional<List<PgColumn>> announced() {
    return shape == null ? Optional.empty() : shape.columns;
  }

  /** An oid for each parameter. */
  List<Integer> types(Session session, Cancellation cancellation) {
    if (types == null) {
      List<Integer> inferred =
          (given.stream().anyMatch(PgParameters::isOpen) && plannerSql().isPresent())
              ? PgParameters.inferred(check(session, cancellation))
              : List.of();
      types =
          IntStream.range(0, given.size())
              .mapToObj(
                  index ->
                      PgParameters.isOpen(given.get(index))
                          ? Iterables.get(inferred, index, PgType.TEXT.oid())
                          : given.get(index))
              .toList();
    }
    return types;
  }

  /** Fails if the planner refuses it. */
  StatementDescription check(Session session, Cancellation cancellation) {
    List<@Nullable Object> samples = new ArrayList<>();
    requireNonNullElse(types, given).forEach(oid -> samples.add(PgParameters.sample(oid)));
    return session.describe(plannerSql().orElseThrow(), samples, cancellation);
  }

  /** The shape of a statement of the planner's. */
  Shape describe(Session session, Cancellation cancellation) {
    if (shape == null) {
      List<Integer> oids = types(session, cancellation);
      StatementDescription described = check(session, cancellation);
      // A numeric's digits may depend on a parameter's.
      List<PgColumn> columns =
          columns(described.columns(), described.subtypes(), described.vectors()).stream()
              .map(
                  column ->
                      oids.isEmpty()
                          ? column
                          : new PgColumn(
                              column.name(), column.oid(), column.length(), PgType.NO_MODIFIER))
              .toList();
      shape = new Shape(oids, givesRows() ? Optional.of(columns) : Optional.empty());
    }
    return shape;
  }
}
