package io.civilizer.bench;

import com.google.common.math.Quantiles;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** One order by its key, as a prepared statement that gets another key for each run. */
final class KeyLookups {
  private static final String QUERY = "SELECT * FROM orders WHERE o_orderkey = ?";

  /** So many runs warm the JVM up, and as many are timed. */
  private static final int RUNS = 1000;

  private KeyLookups() {}

  /** Civilizer and PostgreSQL's driver take turns, and must give the same row. */
  static void compare(Connection civilizer, Connection driver, BenchReport report)
      throws SQLException {
    List<Long> keys = keys(driver);
    double[] ours = new double[keys.size()];
    double[] theirs = new double[keys.size()];
    boolean agree = true;
    try (PreparedStatement own = civilizer.prepareStatement(QUERY);
        PreparedStatement peer = driver.prepareStatement(QUERY)) {
      for (int run = 0; run < keys.size(); run++) {
        Timing expected = lookUp(peer, keys.get(run));
        Timing found = lookUp(own, keys.get(run));
        theirs[run] = expected.millis();
        ours[run] = found.millis();
        agree &= found.rows().size() == 1 && found.answersAs(expected);
      }
    }
    report.target(
        String.format(
            Locale.ROOT,
            "One row by key from PostgreSQL, prepared: %.2f ms against its driver's %.2f ms",
            warmMedian(ours),
            warmMedian(theirs)),
        "at most 2 ms more",
        agree && warmMedian(ours) <= warmMedian(theirs) + 2);
  }

  private static List<Long> keys(Connection driver) throws SQLException {
    List<Long> keys = new ArrayList<>();
    try (Statement statement = driver.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT o_orderkey FROM orders ORDER BY hashint8(o_orderkey) LIMIT " + 2 * RUNS)) {
      while (rows.next()) {
        keys.add(rows.getLong(1));
      }
    }
    return keys;
  }

  private static Timing lookUp(PreparedStatement statement, long key) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    long start = System.nanoTime();
    statement.setLong(1, key);
    try (ResultSet result = statement.executeQuery()) {
      Timing.read(result, rows);
    }
    return new Timing((System.nanoTime() - start) / 1e6, rows);
  }

  private static double warmMedian(double[] millis) {
    return Quantiles.median().compute(Arrays.copyOfRange(millis, millis.length / 2, millis.length));
  }
}
