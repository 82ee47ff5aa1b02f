package io.civilizer.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.math.Quantiles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A query's median time over warm runs, from sending it to having read every cell. */
record Timing(double millis, List<List<Object>> rows) {
  /** A result past this size is only counted. */
  private static final int KEPT_ROWS = 50_000;

  /** Runs it once for the answer, and then as often as asked for the time. */
  static Timing of(Connection connection, String sql, int runs) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    read(connection, sql, rows);
    double[] times = new double[runs];
    for (int run = 0; run < runs; run++) {
      long start = System.nanoTime();
      read(connection, sql, new ArrayList<>());
      times[run] = (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(times);
    return new Timing(runs == 0 ? 0 : times[runs / 2], rows);
  }

  record Contender(Connection connection, String sql) {}

  /** As {@link #of} for each. They take turns, so that all meet the same noise. */
  static List<Timing> inTurns(int runs, List<Contender> contenders) throws SQLException {
    List<Timing> answers = new ArrayList<>();
    for (Contender contender : contenders) {
      answers.add(of(contender.connection(), contender.sql(), 0));
    }
    double[][] millis = new double[contenders.size()][runs];
    for (int run = 0; run < runs; run++) {
      for (int turn = 0; turn < contenders.size(); turn++) {
        long start = System.nanoTime();
        read(contenders.get(turn).connection(), contenders.get(turn).sql(), new ArrayList<>());
        millis[turn][run] = (System.nanoTime() - start) / 1e6;
      }
    }
    return IntStream.range(0, contenders.size())
        .mapToObj(
            turn -> new Timing(Quantiles.median().compute(millis[turn]), answers.get(turn).rows()))
        .toList();
  }

  /** Returns the number of rows, and keeps the first ones. */
  static long read(Connection connection, String sql, List<List<Object>> kept) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      return read(result, kept);
    }
  }

  static long read(ResultSet result, List<List<Object>> kept) throws SQLException {
    long count = 0;
    int width = result.getMetaData().getColumnCount();
    for (; result.next(); count++) {
      Object[] row = new Object[width];
      for (int column = 0; column < width; column++) {
        row[column] = result.getObject(column + 1);
      }
      if (count < KEPT_ROWS) {
        kept.add(Arrays.asList(row));
      }
    }
    return count;
  }

  /** Whether the two have the same rows, in any order, with numbers equal to nine digits. */
  boolean answersAs(Timing other) {
    return texts(rows).equals(texts(other.rows));
  }

  private static List<String> texts(List<List<Object>> rows) {
    return rows.stream()
        .map(
            row ->
                row.stream()
                    .map(
                        value ->
                            value instanceof Number
                                ? new BigDecimal(value.toString())
                                    .round(new MathContext(13))
                                    .round(new MathContext(9))
                                    .stripTrailingZeros()
                                    .toPlainString()
                                : String.valueOf(value))
                    .collect(joining("|")))
        .sorted()
        .toList();
  }
}
