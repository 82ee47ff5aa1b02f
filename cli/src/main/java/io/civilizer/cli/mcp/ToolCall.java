package io.civilizer.cli.mcp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Values;
import io.civilizer.runtime.session.Session;
import io.civilizer.runtime.session.StatementOutcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One call of a tool: its arguments, and its statements, which share a time and a size limit. */
final class ToolCall implements AutoCloseable {
  static final String MAX_ROWS = "max_rows";
  static final String TIMEOUT = "timeout_seconds";

  /** A limit on rows alone would let a few long documents fill a model's context. */
  static final int MOST_CHARACTERS = 200_000;

  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("civilizer-timeout").build());

  private final Session session;
  private final AgentLimits limits;
  private final Map<String, Object> arguments;
  private final Cancellation cancellation;
  private final Future<?> timeout;
  private final Set<String> warnings = new LinkedHashSet<>();
  private long characters;

  /** The first rows of a result; {@code isCut} if it has more. */
  record Page(List<Column> columns, List<List<@Nullable Object>> rows, boolean isCut) {
    /** Each row by its columns' names, without its NULLs. */
    List<Map<String, Object>> objects() {
      List<Map<String, Object>> objects = new ArrayList<>();
      for (List<@Nullable Object> row : rows) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int index = 0; index < row.size(); index++) {
          Object value = row.get(index);
          if (value != null) {
            object.put(columns.get(index).name(), value);
          }
        }
        objects.add(object);
      }
      return objects;
    }
  }

  ToolCall(
      Session session,
      AgentLimits limits,
      @Nullable Map<String, Object> arguments,
      Cancellation cancellation) {
    this.cancellation = cancellation;
    this.session = session;
    this.limits = limits;
    this.arguments = requireNonNullElse(arguments, Map.of());
    long seconds = number(TIMEOUT, limits.time().toSeconds());
    timeout =
        TIMER.schedule(
            () ->
                cancellation.cancel(
                    "The statement was stopped at its time limit of "
                        + seconds
                        + " s. Filter its rows, or join fewer tables."),
            seconds,
            TimeUnit.SECONDS);
  }

  String text(String name) {
    return (String) requireNonNull(arguments.get(name));
  }

  Optional<String> optionalText(String name) {
    return Optional.ofNullable((String) arguments.get(name));
  }

  /** As many as were asked for, or else the tool's usual number. */
  int rows(int usual) {
    return (int) Math.min(number(MAX_ROWS, usual), limits.rows());
  }

  void warn(String warning) {
    warnings.add(warning);
  }

  /** Runs a query, and refuses any other statement before it acts. */
  Page query(String sql, int mostRows, Object... parameters) {
    return read((StatementOutcome.Rows) run(sql, true, parameters), mostRows);
  }

  StatementOutcome run(String sql, boolean onlyQueries, Object... parameters) {
    StatementOutcome outcome =
        session.execute(
            sql, new ArrayList<@Nullable Object>(List.of(parameters)), onlyQueries, cancellation);
    warnings.addAll(outcome.warnings());
    return outcome;
  }

  Page read(StatementOutcome.Rows result, int mostRows) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (RowCursor cursor = result.cursor()) {
      for (Object[] row = cursor.next(); row != null; row = cursor.next()) {
        if (rows.size() == mostRows) {
          warn(
              "The result was cut after "
                  + Text.count(mostRows, "row")
                  + ", and has more. Ask a narrower question"
                  + (mostRows < limits.rows() ? ", or raise " + MAX_ROWS + "." : "."));
          return new Page(result.columns(), rows, true);
        }
        List<@Nullable Object> values = Arrays.asList(row);
        characters += Values.json(values).length();
        if (characters > MOST_CHARACTERS) {
          warn(
              "The result was cut where its values passed "
                  + MOST_CHARACTERS
                  + " characters. Select fewer columns, or shorten texts with left(text, 200).");
          return new Page(result.columns(), rows, true);
        }
        rows.add(values);
      }
    }
    return new Page(result.columns(), rows, false);
  }

  /** The answer as JSON, with all that its statements warned of. */
  String withWarnings(Map<String, Object> answer) {
    Map<String, Object> whole = new LinkedHashMap<>(answer);
    if (!warnings.isEmpty()) {
      whole.put("warnings", List.copyOf(warnings));
    }
    return Values.json(whole);
  }

  @Override
  public void close() {
    timeout.cancel(false);
  }

  private long number(String name, long otherwise) {
    return arguments.get(name) instanceof Number given ? given.longValue() : otherwise;
  }
}
