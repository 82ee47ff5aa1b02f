package io.civilizer.server.postgres;

import io.civilizer.core.cancel.Cancellation;
import io.civilizer.server.postgres.session.PgResult;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters, which is run when it is first needed and read in parts. */
final class Portal {
  final Cancellation cancellation = new Cancellation();
  final StatementText text;
  final FrontendMessage.Formats formats;
  private final Function<Cancellation, PgResult> statement;
  private final Kind kind;
  private @Nullable PgResult result;
  private boolean isDone;

  /** What can be told without running it. */
  enum Kind {
    EMPTY,
    ROWS,
    OTHER
  }

  Portal(
      StatementText text,
      Kind kind,
      FrontendMessage.Formats formats,
      Function<Cancellation, PgResult> statement) {
    this.text = text;
    this.kind = kind;
    this.formats = formats;
    this.statement = statement;
  }

  Kind kind() {
    return kind;
  }

  PgResult result() {
    if (result == null) {
      result = statement.apply(cancellation);
    }
    result.columns().ifPresent(columns -> formats.requireFor(columns.size(), "column"));
    return result;
  }

  /** Sends rows up to the limit, if it is above 0, and returns their number. */
  long send(long limit, Consumer<Object[]> sink) {
    PgResult rows = result();
    long sent = 0;
    while (!isDone && (limit <= 0 || sent < limit)) {

      Object[] row = rows.next();
      if (row == null) {
        isDone = true;
      } else {
        sink.accept(row);
        sent++;
      }
    }
    return sent;
  }

  boolean hasStarted() {
    return result != null;
  }

  void markDone() {
    isDone = true;
  }

  boolean isDone() {
    return isDone;
  }

  void close() {
    if (result != null) {
      result.close();
    }
  }
}
