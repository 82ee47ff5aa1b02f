package io.civilizer.adapters.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import com.sun.management.OperatingSystemMXBean;
import io.civilizer.core.engine.Engine;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.setting.Settings;
import io.civilizer.core.source.Cancellation;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.sql.SqlWriter;
import io.civilizer.core.type.CalciteTypes;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import org.apache.calcite.rel.RelNode;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/**
 * An in-memory DuckDB that owns no file, loads no extension and reads only the sources' folders.
 */
final class DuckDbEngine implements Engine {
  private final DuckDBConnection database;
  private final FragmentFunction fragments = new FragmentFunction();
  private final Semaphore turns;
  private final Settings settings;
  private final Path spill =
      Path.of(System.getProperty("java.io.tmpdir"), "civilizer-spill-" + UUID.randomUUID());

  DuckDbEngine(List<Path> readableFolders, Settings settings) {
    this.settings = settings;
    turns = new Semaphore(settings.count(Setting.CONCURRENT_QUERIES), true);
    Properties properties = new Properties();
    properties.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
    properties.setProperty("autoinstall_known_extensions", "false");
    properties.setProperty("autoload_known_extensions", "false");
    // It stores nothing that a query's internal error could damage, and other queries must go on.
    properties.setProperty("disable_database_invalidation", "true");
    properties.setProperty("temp_directory", spill.toString());
    try {
      database = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", properties);
      fragments.register(database);
    } catch (SQLException | LinkageError failure) {
      throw new CivilizerException(
          SqlState.CONFIGURATION,
          "Cannot start the embedded engine: "
              + CivilizerException.firstLine(Throwables.getRootCause(failure))
              + ". It needs Linux, Windows or an Arm Mac, and a temporary folder that programs may"
              + " run from.",
          failure);
    }
    execute("SET GLOBAL TimeZone = 'UTC'");
    execute("SET GLOBAL parquet_metadata_cache = true");
    DuckDbFunctions.MACROS.forEach(this::execute);
    limitMemory(settings.text(Setting.MEMORY_LIMIT));
    execute(
        readableFolders.stream()
            .map(folder -> DuckDbDialect.string(folder.toString()))
            .collect(joining(", ", "SET allowed_directories = [", "]")));
    execute("SET enable_external_access = false");
  }

  @Override
  public RowCursor run(RelNode plan, Cancellation cancellation) {
    if (NarrowDecimals.suits(plan)) {
      try {
        return run(plan, true, cancellation);
      } catch (CivilizerException failure) {
        if (failure.state() != SqlState.OUT_OF_RANGE) {
          throw failure;
        }
      }
    }
    return run(plan, false, cancellation);
  }

  private RowCursor run(RelNode plan, boolean narrow, Cancellation cancellation) {
    FragmentFunction.Scope scope = fragments.newScope(cancellation);
    try {
      String sql = SqlWriter.write(plan, new DuckDbDialect(scope::add, narrow));
      awaitTurn(cancellation);
      // The turn ends with the first rows, when the joins and sorts are done. A result that a
      // client leaves open must not keep other queries waiting.
      try {
        scope.start();
        return new DuckDbCursor(
            database, sql, CalciteTypes.columns(plan.getRowType()), scope, cancellation);
      } finally {
        turns.release();
      }
    } catch (RuntimeException failure) {
      scope.close();
      throw failure;
    }
  }

  /** A second engine writes the file, so that this one's queries gain no access to its folder. */
  @Override
  public long writeParquet(FragmentScan rows, Path file, Cancellation cancellation) {
    try (DuckDbEngine writer =
        new DuckDbEngine(List.of(requireNonNull(file.getParent())), settings)) {
      return writer.copy(rows, file, cancellation);
    }
  }

  private long copy(FragmentScan rows, Path file, Cancellation cancellation) {
    try (FragmentFunction.Scope scope = fragments.newScope(cancellation)) {
      String sql =
          "COPY (SELECT * FROM ("
              + SqlWriter.write(rows, new DuckDbDialect(scope::add, false))
              + rows.getRowType().getFieldNames().stream()
                  .map(Identifiers::quote)
                  .collect(joining(", ", ") AS result(", ")) TO "))
              + DuckDbDialect.string(file.toString())
              + " (FORMAT parquet, USE_TMP_FILE false)";
      scope.start();
      try (Statement statement = database.createStatement()) {
        long written = statement.executeLargeUpdate(sql);
        scope.rethrow();
        return written;
      } catch (SQLException failure) {
        scope.rethrow();
        throw DuckDbErrors.explain(failure);
      }
    }
  }

  @Override
  public void limitMemory(String limit) {
    long half =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() / 2;
    execute(
        "SET memory_limit = "
            + DuckDbDialect.string(limit.equalsIgnoreCase("auto") ? half + "B" : limit));
  }

  @Override
  public void close() {
    try {
      database.close();
    } catch (SQLException failure) {
      throw DuckDbErrors.explain(failure);
    }
  }

  private void awaitTurn(Cancellation cancellation) {
    try {
      while (!turns.tryAcquire(50, java.util.concurrent.TimeUnit.MILLISECONDS)) {
        cancellation.check();
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new CivilizerException(
          SqlState.CANCELLED, "The statement was interrupted.", interrupted);
    }
  }

  private void execute(String sql) {
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    } catch (SQLException failure) {
      throw DuckDbErrors.explain(failure);
    }
  }
}
