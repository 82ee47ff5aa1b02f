package io.civilizer.duckdb;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.workspace.TemporaryFiles;
import java.util.Optional;
import java.util.function.Supplier;
import org.duckdb.DuckDBDriver;

/** DuckDB's driver and its native code, which a process can try to load only once. */
final class DuckDbLibrary {
  private static final Supplier<Optional<Throwable>> FAILURE =
      Suppliers.memoize(DuckDbLibrary::attempt);

  private DuckDbLibrary() {}

  /** Loads them, and keeps a failure for {@link #require}. */
  static void load() {
    var unused = FAILURE.get();
  }

  static void require() {
    Optional<Throwable> failure = FAILURE.get();
    if (failure.isPresent()) {
      throw cannotStart(failure.get());
    }
  }

  static CivilizerException cannotStart(Throwable cause) {
    return new CivilizerException(
        SqlState.CONFIGURATION,
        "Cannot start the embedded engine: "
            + CivilizerException.firstLine(Throwables.getRootCause(cause))
            + ". It needs Linux, Windows or an Arm Mac. Its JDBC driver also needs a temporary"
            + " folder that programs may run from.",
        cause);
  }

  private static Optional<Throwable> attempt() {
    try {
      Class.forName("org.duckdb.DuckDBNative");
      Class.forName(DuckDBDriver.class.getName());
      TemporaryFiles.unlinkLibrary("libduckdb_java");
      return Optional.empty();
    } catch (ClassNotFoundException | LinkageError unloadable) {
      return Optional.of(unloadable);
    }
  }
}
