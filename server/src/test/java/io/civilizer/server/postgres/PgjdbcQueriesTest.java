package io.civilizer.server.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.civilizer.runtime.TestWorkspace;
import io.civilizer.runtime.catalog.KeyedTables;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.util.PGInterval;

/** pgjdbc's statements, as a program uses them. */
class PgjdbcQueriesTest {
  private static final String TEXT = "prepareThreshold=0";

  /** The driver then asks for binary values from the first run on. */
  private static final String BINARY = "prepareThreshold=-1";

  private static ServedPostgres served;

  @BeforeAll
  static void serve(@TempDir Path folder) throws Exception {
    served = new ServedPostgres(KeyedTables.in(folder));
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {TEXT, BINARY})
  void readsEveryType(String transfer) throws SQLException {
    try (Connection connection = served.connect(transfer);
        PreparedStatement statement =
            connection.prepareStatement(
                """
                SELECT true, -2::smallint, 3, 9007199254740993, -12.50, 1.5::real,
                  0.1::double precision, 'Zoë''s', X'00FF', DATE '2024-02-29', TIME '13:14:15.5',
                  TIMESTAMP '2024-02-29 13:14:15', '2024-02-29 13:00:00+02'::timestamptz,
                  '1 day 02:00:00'::interval, '00000000-0000-0000-0000-000000000007'::uuid,
                  '{"a": [1]}'::jsonb, ARRAY[1, NULL, 3], NULL::integer
                """);
        ResultSet row = statement.executeQuery()) {
      assertThat(row.next()).isTrue();
      assertThat(
              new Object[] {
                row.getObject(1),
                row.getShort(2),
                row.getObject(3),
                row.getObject(4),
                row.getObject(5),
                row.getObject(6),
                row.getObject(7),
                row.getObject(8),
                row.getBytes(9),
                row.getObject(10, LocalDate.class),
                row.getObject(11, LocalTime.class),
                row.getObject(12, LocalDateTime.class),
                row.getObject(13, OffsetDateTime.class),
                row.getObject(14),
                row.getObject(15),
                row.getString(16),
                row.getArray(17).getArray(),
                row.getObject(18)
              })
          .containsExactly(
              true,
              (short) -2,
              3,
              9007199254740993L,
              new BigDecimal("-12.50"),
              1.5f,
              0.1,
              "Zoë's",
              new byte[] {0, -1},
              LocalDate.of(2024, 2, 29),
              LocalTime.parse("13:14:15.5"),
              LocalDateTime.parse("2024-02-29T13:14:15"),
              OffsetDateTime.parse("2024-02-29T11:00Z"),
              new PGInterval(0, 0, 1, 2, 0, 0),
              new UUID(0, 7),
              "{\"a\": [1]}",
              new Integer[] {1, null, 3},
              null);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {TEXT, BINARY})
  void composesWithAParameter(String transfer) throws SQLException {
    try (Connection connection = served.connect(transfer);
        PreparedStatement statement =
            connection.prepareStatement(
                "SELECT count(*) FROM compose('customers.city, orders.amount') WHERE city = ?")) {
      statement.setString(1, "Kiel");
      assertThat(TestWorkspace.rows(statement.executeQuery())).containsExactly("150");
      statement.setString(1, "Bonn");
      assertThat(TestWorkspace.rows(statement.executeQuery())).containsExactly("450");
    }
  }

  @Test
  void callsAProcedure() throws SQLException {
    try (Connection connection = served.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("CALL add_check('orders', 'amount >= 0', name => 'not_negative')");
      assertThat(TestWorkspace.rows(connection, "SELECT name FROM linkage.checks"))
          .containsExactly("not_negative");
    }
  }

  @Test
  void survivesAnErrorAndACancel() throws SQLException {
    try (Connection connection = served.connect();
        Statement statement = connection.createStatement()) {
      assertThatExceptionOfType(SQLException.class)
          .isThrownBy(() -> statement.execute("SELECT * FROM nowhere"))
          .returns("42P01", SQLException::getSQLState);
      // At its timeout, the driver sends a cancel.
      statement.setQueryTimeout(1);
      assertThatExceptionOfType(SQLException.class)
          .isThrownBy(
              () ->
                  statement.execute(
                      "SELECT count(*) FROM generate_series(1, 1000000) a(i), generate_series(1,"
                          + " 1000000) b(j) WHERE (i + j) % 7 = 9"))
          .returns("57014", SQLException::getSQLState);
      assertThat(TestWorkspace.rows(connection, "SELECT count(*) FROM orders"))
          .containsExactly("600");
    }
  }
}
