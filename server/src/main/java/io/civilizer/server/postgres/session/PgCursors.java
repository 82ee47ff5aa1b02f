package io.civilizer.server.postgres.session;

import com.google.common.collect.Maps;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.server.postgres.types.PgColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The cursors that DECLARE has opened. They stream, so they go only forward. */
final class PgCursors {
  /** Each holds a result, and with it connections to sources. */
  private static final int MOST_CURSORS = 100;

  private final Map<String, Open> open = new HashMap<>();
  private long declared;
  PgSession.BoundPortals portals = (name, rows, cancellation) -> OptionalLong.empty();

  private static final class Open {
    final OpenResult query;
    final boolean isHeld;
    final long number;

    /** The number of the row that it is on. */
    long position;

    boolean isAtEnd;

    Open(OpenResult query, boolean isHeld, long number) {
      this.query = query;
      this.isHeld = isHeld;
      this.number = number;
    }

    Object @Nullable [] next() {
      Object[] row = isAtEnd ? null : query.next();
      position += isAtEnd ? 0 : 1;
      isAtEnd = row == null;
      return row;
    }

    /** Gives how many there were. */
    long skip(long rows) {
      long skipped = 0;
      while (skipped < rows && next() != null) {
        skipped++;
      }
      return skipped;
    }
  }

  /** How many there have ever been. */
  long declared() {
    return declared;
  }

  void declare(String name, boolean isHeld, Supplier<OpenResult> query) {
    if (open.containsKey(name)) {
      throw new CivilizerException(
          SqlState.CURSOR_EXISTS,
          "The cursor " + name + " exists. Close it, or choose another name.");
    } else if (open.size() >= MOST_CURSORS) {
      throw new CivilizerException(
          SqlState.LIMIT_EXCEEDED,
          "The connection has " + MOST_CURSORS + " cursors, which is the limit. Close some.");
    }
    open.put(name, new Open(query.get(), isHeld, declared++));
  }

  boolean has(String name) {
    return open.containsKey(name);
  }

  Optional<List<PgColumn>> columns(String name) {
    return get(name).query.columns();
  }

  PgResult fetch(SessionCommand.Fetch fetch, Cancellation cancellation, long timeoutMillis) {
    if (!has(fetch.name())
        && fetch.onlyMoves()
        && fetch.stride() == SessionCommand.Stride.FORWARD
        && fetch.count() > 0) {
      OptionalLong skipped = portals.skip(fetch.name(), fetch.count(), cancellation);
      if (skipped.isPresent()) {
        return FixedResult.done("MOVE " + skipped.getAsLong());
      }
    }
    Open cursor = get(fetch.name());
    long steps =
        fetch.stride() == SessionCommand.Stride.ABSOLUTE
            ? fetch.count() - cursor.position
            : fetch.count();
    if (fetch.count() < 0
        || steps < 0
        || (steps == 0 && !fetch.onlyMoves() && cursor.position > 0)) {
      throw new CivilizerException(
          SqlState.NOT_READY,
          "The cursor " + fetch.name() + " can only go forward. Declare it again to go back.");
    } else if (steps == 0 && fetch.onlyMoves()) {
      return FixedResult.done((cursor.position > 0 && !cursor.isAtEnd) ? "MOVE 1" : "MOVE 0");
    }
    cursor.query.watch(cancellation, timeoutMillis);
    long wanted = fetch.stride() == SessionCommand.Stride.FORWARD ? steps : Math.min(1, steps);
    cursor.skip(steps - wanted);
    if (fetch.onlyMoves()) {
      return FixedResult.done("MOVE " + cursor.skip(wanted));
    }
    return new PgResult() {
      private long left = wanted;

      @Override
      public Optional<List<PgColumn>> columns() {
        return cursor.query.columns();
      }

      @Override
      public String tag(long rows) {
        return "FETCH " + rows;
      }

      @Override
      public Object @Nullable [] next() {
        return left-- > 0 ? cursor.next() : null;
      }

      @Override
      public void close() {}
    };
  }

  void close(String name) {
    get(name).query.close();
    open.remove(name);
  }

  void closeUnheld() {
    closeIf(cursor -> !cursor.isHeld);
  }

  /** Closes all but the first so many that were declared. */
  void closeSince(long count) {
    closeIf(cursor -> cursor.number >= count);
  }

  private void closeIf(Predicate<Open> condition) {
    List.copyOf(Maps.filterValues(open, condition::test).keySet()).forEach(this::close);
  }

  private Open get(String name) {
    Open cursor = open.get(name);
    if (cursor == null) {
      throw new CivilizerException(
          SqlState.NO_CURSOR,
          "Unknown cursor " + name + ". One without WITH HOLD ends with its transaction.");
    }
    return cursor;
  }
}
