package io.civilizer.server.browser;

import com.google.common.collect.ImmutableMap;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.workspace.FilePermissions;
import io.civilizer.core.workspace.TemporaryFiles;
import io.civilizer.runtime.export.ExportReport;
import io.civilizer.runtime.export.QueryOrTable;
import io.civilizer.server.ServedSession;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Writes a query's whole result to a private file, and sends that in Base64 as the call's progress.
 * So a download has no address, and the file lives no longer than the call.
 *
 * @param temporary where the file's folder is made
 * @param mostMegabytes keeps one query from filling the disk
 */
record ExportOperation(Path temporary, int mostMegabytes) implements BrowserCall.Operation {
  private static final List<String> FORMATS = List.of("csv", "xlsx", "parquet", "jsonl");
  private static final int PART_BYTES = 3 << 16;
  private static final int WATCH_MILLIS = 200;

  ExportOperation() {
    this(Path.of(System.getProperty("java.io.tmpdir")), 1000);
  }

  @Override
  public Object answer(BrowserCall call) {
    String sql = call.text("sql");
    String format = call.text("format");
    if (!FORMATS.contains(format)) {
      throw new CivilizerException(
          SqlState.INVALID_ARGUMENT,
          "Cannot export in that format. Choose one of " + String.join(", ", FORMATS) + ".");
    }
    ServedSession client = call.client();
    // The server's health counts the export as a statement.
    client.create();
    Instant start = Instant.now();
    TemporaryFiles.sweep(temporary);
    Path folder = temporary.resolve(TemporaryFiles.name("export"));
    Path file = folder.resolve("result." + format);
    try {
      FilePermissions.createPrivateFolder(folder);
      watch(folder, client.closing);
      ExportReport report =
          client.session.export(QueryOrTable.ofQuery(sql), file, Optional.empty(), client.closing);
      cancelIfTooLarge(file.toFile().length(), client.closing);
      send(file, call);
      long rows = report.rows().orElseThrow();
      client.log(start, sql, rows, "00000");
      return ImmutableMap.of("rows", rows, "warnings", report.warnings());
    } catch (CivilizerException failure) {
      client.log(start, sql, 0, failure.state().code());
      throw new CivilizerException(
          failure.state(),
          String.valueOf(failure.getMessage()).replace(folder + File.separator, ""),
          failure);
    } finally {
      TemporaryFiles.delete(folder);
    }
  }

  /** Measures the folder again and again, until it is gone. */
  private void watch(Path folder, Cancellation export) {
    if (Files.exists(folder)) {
      cancelIfTooLarge(
          TemporaryFiles.list(folder).stream().mapToLong(File::length).max().orElse(0), export);
      CompletableFuture.delayedExecutor(WATCH_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
          .execute(() -> watch(folder, export));
    }
  }

  private void cancelIfTooLarge(long bytes, Cancellation export) {
    if (bytes > mostMegabytes * 1_000_000L) {
      export.cancel(
          "The file exceeds the limit of "
              + mostMegabytes
              + " MB for a download. Select fewer rows, choose Parquet, or run `civilizer"
              + " export`.");
    }
  }

  private static void send(Path file, BrowserCall call) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] part;
      do {
        call.client().closing.check();
        part = in.readNBytes(PART_BYTES);
        call.progress().accept(Base64.getEncoder().encodeToString(part));
      } while (part.length == PART_BYTES);
    } catch (IOException failure) {
      throw CivilizerException.io("read " + file, failure);
    }
  }
}
