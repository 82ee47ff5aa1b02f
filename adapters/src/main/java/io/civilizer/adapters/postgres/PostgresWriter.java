package io.civilizer.adapters.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.civilizer.core.name.Identifiers;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.CellWriter;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Values;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;

/**
 * Updates a table in one transaction. Each UPDATE names the old values, and returns whether the new
 * ones were kept.
 */
record PostgresWriter(PostgresServer server, PostgresCatalog catalog) implements CellWriter {
  @Override
  public Optional<String> objection(TableSchema table, Cancellation cancellation) {
    return catalog.describe(table.name(), cancellation).isStored()
        ? Optional.empty()
        : Optional.of("it is a view or a foreign table");
  }

  @Override
  public Optional<Path> write(TableSchema schema, List<Row> rows, Cancellation cancellation) {
    PostgresTable table = catalog.describe(schema.name(), cancellation);
    if (!table.schema().columns().equals(schema.columns())) {
      throw CellWriter.overtaken(schema);
    }
    // The pool rolls back what is not committed.
    return server.read(
        schema.name().toString(),
        cancellation,
        connection -> {
          connection.setAutoCommit(false);
          try (Statement statement = connection.createStatement()) {
            statement.execute("SET TRANSACTION READ WRITE");
            for (Row row : rows) {
              new Update(table).run(row, connection);
            }
            connection.commit();
            return Optional.empty();
          } catch (SQLException failure) {
            if (failure instanceof PSQLException refused
                && refused.getServerErrorMessage() != null) {
              cancellation.check();
              throw CellWriter.refusal(
                  schema,
                  "PostgreSQL says: "
                      + refused.getServerErrorMessage().getMessage()
                      + ". The table is unchanged. Remove that cause, or undo the repair.");
            }
            throw failure;
          }
        });
  }

  /** One statement, whose values are all parameters. */
  private static final class Update {
    private final PostgresTable table;
    private final List<@Nullable String> parameters = new ArrayList<>();

    Update(PostgresTable table) {
      this.table = table;
    }

    void run(Row row, Connection connection) throws SQLException {
      StringJoiner set = new StringJoiner(", ");
      StringJoiner where = new StringJoiner(" AND ");
      StringJoiner kept = new StringJoiner(" AND ");
      row.edits().forEach(edit -> set.add(assign(edit)));
      row.key().forEach((column, value) -> where.add(holds(column, value)));
      row.edits().forEach(edit -> where.add(holds(edit.column(), edit.oldValue())));
      row.edits().forEach(edit -> kept.add(holds(edit.column(), edit.newValue())));
      int updated = 0;
      try (PreparedStatement update =
          connection.prepareStatement(
              "UPDATE "
                  + table.sqlName()
                  + " SET "
                  + set
                  + " WHERE "
                  + where
                  + " RETURNING "
                  + kept)) {
        for (int index = 0; index < parameters.size(); index++) {
          update.setObject(index + 1, parameters.get(index), Types.OTHER);
        }
        try (ResultSet result = update.executeQuery()) {
          for (; result.next(); updated++) {
            if (!result.getBoolean(1)) {
              throw CellWriter.refusal(
                  table.schema(),
                  "PostgreSQL would store another value than "
                      + row.edits().stream()
                          .map(edit -> Values.display(edit.newValue()))
                          .collect(joining(" or "))
                      + ", by its column's type or by a trigger. The table is unchanged. Repair the"
                      + " cell with the value as PostgreSQL writes it.");
            }
          }
        }
      }
      if (updated != row.numbers().size()) {
        throw CellWriter.overtaken(table.schema());
      }
    }

    private String assign(Edit edit) {
      Column column = table.schema().columns().get(edit.column());
      String value = bind(edit.newValue());
      if (edit.newValue() instanceof List) {
        value =
            "ARRAY(SELECT jsonb_array_elements_text("
                + value
                + "::jsonb))::"
                + PostgresTypes.name(column.type().elementType())
                + "[]";
      }
      return Identifiers.quote(column.name()) + " = " + value;
    }

    private String holds(int position, @Nullable Object value) {
      Column column = table.schema().columns().get(position);
      String name = Identifiers.quote(column.name());
      String type = requireNonNull(table.storage().get(column.name())).typeName();
      if (value == null) {
        return name + " IS NULL";
      } else if (value instanceof List) {
        return "to_jsonb(" + name + ") = " + bind(value) + "::jsonb";
      }
      String read = PostgresTypes.read(name, type, column.type());
      // The first comparison can use an index. The second is exact under any collation.
      return (type.equals("uuid") ? name : read)
          + " = "
          + bind(value)
          + (value instanceof String ? " AND " + read + " COLLATE \"C\" = " + bind(value) : "");
    }

    private String bind(@Nullable Object value) {
      parameters.add(Values.textOrNull(value));
      return "?";
    }
  }
}
