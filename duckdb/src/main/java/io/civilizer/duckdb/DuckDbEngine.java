package io.civilizer.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.sun.management.OperatingSystemMXBean;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.engine.Engine;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.setting.Settings;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.sql.SqlWriter;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Column;
import io.civilizer.core.workspace.FilePermissions;
import io.civilizer.core.workspace.TemporaryFiles;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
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
  private final List<Path> readableFolders;
  private final Path spill =
      Path.of(System.getProperty("java.io.tmpdir"), TemporaryFiles.name("spill"));

  DuckDbEngine(List<Path> readableFolders, Settings settings) {
    this.settings = settings;
    this.readableFolders = readableFolders;
    turns = new Semaphore(settings.count(Setting.CONCURRENT_QUERIES), true);
    DuckDbLibrary.require();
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
      DuckDbText.register(database);
      DuckDbQuotients.register(database);
      DuckDbTimeRoutines.register(database);
      JavaFunctions.register(database);
    } catch (SQLException failure) {
      throw DuckDbLibrary.cannotStart(failure);
    }
    TemporaryFiles.sweep(requireNonNull(spill.getParent()));
    // A process may end without closing its engine.
    spill.toFile().deleteOnExit();
    execute("SET GLOBAL TimeZone = 'UTC'");
    execute("SET GLOBAL parquet_metadata_cache = true");
    execute(String.join(";", DuckDbFunctions.MACROS));
    limitMemory(settings.text(Setting.MEMORY_LIMIT));
    execute(
        readableFolders.stream()
            .map(folder -> DuckDbDialect.string(folder.toString()))
            .collect(joining(", ", "SET allowed_directories = [", "]")));
    execute("SET enable_external_access = false");
  }

  @Override
  public RowCursor run(RelNode plan, Cancellation cancellation) {
    Optional<List<Object[]>> written = WrittenRows.of(plan);
    if (written.isPresent()) {
      return RowCursor.of(written.get());
    }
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
    prepareSpill();
    PlanInputs inputs = new PlanInputs(plan);
    FragmentFunction.Scope scope = fragments.newScope(inputs, cancellation);
    try {
      String sql = SqlWriter.write(plan, new DuckDbDialect(scope::add, inputs, narrow));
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

  /**
   * Outside its folders a second engine writes, so that this one's queries gain no access there.
   */
  @Override
  public long writeParquet(RelNode rows, List<String> names, Path file, Cancellation cancellation) {
    // Rows that this engine is streaming hold a turn, or may need one.
    boolean isStream =
        rows instanceof FragmentScan scan && scan.fragment() instanceof Fragment.Rows;
    if (!isStream && readableFolders.stream().anyMatch(file::startsWith)) {
      awaitTurn(cancellation);
      try {
        return copy(rows, names, file, cancellation);
      } finally {
        turns.release();
      }
    }
    try (DuckDbEngine writer =
        new DuckDbEngine(List.of(requireNonNull(file.getParent())), settings)) {
      return writer.copy(rows, names, file, cancellation);
    }
  }

  private long copy(RelNode rows, List<String> names, Path file, Cancellation cancellation) {
    List<Column> columns = CalciteTypes.columns(rows.getRowType());
    PlanInputs inputs = new PlanInputs(rows);
    prepareSpill();
    try (FragmentFunction.Scope scope = fragments.newScope(inputs, cancellation)) {
      String sql =
          "COPY (SELECT "
              + IntStream.range(0, names.size())
                  .mapToObj(
                      index ->
                          ValueTransfer.stored(
                              Identifiers.quote(names.get(index)), columns.get(index).type()))
                  .collect(joining(", "))
              + " FROM ("
              + SqlWriter.write(rows, new DuckDbDialect(scope::add, inputs, false))
              + names.stream()
                  .map(Identifiers::quote)
                  .collect(joining(", ", ") AS result(", ")) TO "))
              + DuckDbDialect.string(file.toString())
              + " (FORMAT parquet, USE_TMP_FILE false"
              + ValueTransfer.footer(names, columns)
              + ")";
      scope.start();
      try (Connection connection = database.duplicate();
          Statement statement = connection.createStatement()) {
        statement.execute(DuckDbCursor.WITHOUT_CACHING);
        JavaFunctions.admit(connection, sql, cancellation);
        Runnable unregister = cancellation.onCancelRepeat(() -> DuckDbCursor.interrupt(statement));
        try {
          long written = statement.executeLargeUpdate(sql);
          scope.rethrow();
          return written;
        } finally {
          unregister.run();
        }
      } catch (SQLException failure) {
        cancellation.check();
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
    } finally {
      TemporaryFiles.delete(spill);
    }
  }

  /**
   * DuckDB would make the folder itself, open to every user. This is done for each query, since the
   * system clears old temporary folders under a server that runs for weeks.
   */
  private void prepareSpill() {
    FilePermissions.createPrivateFolder(spill);
  }

  private void awaitTurn(Cancellation cancellation) {
    try {
      while (!turns.tryAcquire(50, java.util.concurrent.TimeUnit.MILLISECONDS)) {
        cancellation.check();
      }
    } catch (InterruptedException interrupted) {
      throw Cancellation.interrupted(interrupted);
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
