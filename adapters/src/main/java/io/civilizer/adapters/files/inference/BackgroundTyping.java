package io.civilizer.adapters.files.inference;

import io.civilizer.adapters.files.read.ParserThreads;
import io.civilizer.adapters.files.read.RecordCells;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Infers the types of batches of rows on other threads, while the next are parsed. The columns are
 * dealt out to lanes, so each column still meets its cells in their order.
 */
final class BackgroundTyping {
  /**
   * The size of a batch: small enough for the processor's cache, and large enough to be worth
   * handing to another thread.
   */
  private static final int BATCH_BYTES = 1 << 19;

  private static final int MOST_WAITING = 6;
  private static final int LANES = ParserThreads.PER_FILE;

  /** Each lane's latest task. */
  private List<CompletableFuture<Void>> lanes =
      Collections.nCopies(LANES, CompletableFuture.completedFuture(null));

  private final Deque<CompletableFuture<Void>> waiting = new ArrayDeque<>();
  private List<RecordCells> batch = new ArrayList<>();
  private long bytes;
  private TypeInference[] types = {};

  /** Sets the columns to infer. A later call may only append columns. */
  void use(List<TypeInference> columns) {
    types = columns.toArray(TypeInference[]::new);
  }

  void add(RecordCells row) {
    batch.add(row.kept());
    bytes += row.weight();
    if (bytes <= BATCH_BYTES) {
      return;
    }
    // Rows of very long cells are not left to pile up.
    awaitAllBut(bytes > 2 * BATCH_BYTES ? 0 : LANES * (MOST_WAITING - 1));
    RecordCells[] rows = batch.toArray(RecordCells[]::new);
    TypeInference[] columns = types;
    batch = new ArrayList<>(rows.length);
    bytes = 0;
    List<CompletableFuture<Void>> next = new ArrayList<>();
    for (CompletableFuture<Void> last : lanes) {
      int lane = next.size();
      next.add(last.thenRunAsync(() -> infer(rows, columns, lane), ParserThreads.POOL));
    }
    lanes = next;
    waiting.addAll(lanes);
  }

  /** Returns when every row has been taken in. */
  void finish() {
    awaitAllBut(0);
    RecordCells[] rows = batch.toArray(RecordCells[]::new);
    for (int lane = 0; lane < LANES; lane++) {
      infer(rows, types, lane);
    }
  }

  private void awaitAllBut(int tasks) {
    while (waiting.size() > tasks) {
      ParserThreads.await(waiting.remove());
    }
  }

  private static void infer(RecordCells[] rows, TypeInference[] columns, int lane) {
    for (int column = lane; column < columns.length; column += LANES) {
      columns[column].addAll(rows, column);
    }
  }
}
