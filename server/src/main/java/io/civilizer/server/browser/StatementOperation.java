package io.civilizer.server.browser;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Ints;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.time.SessionZone;
import io.civilizer.core.type.Values;
import io.civilizer.runtime.session.StatementOutcome;
import io.civilizer.server.ServedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs a page's statement. Every cell leaves as its text, since a script's numbers lose digits. */
record StatementOperation(boolean onlyQueries) implements BrowserCall.Operation {
  private static final int MOST_ROWS = 100_000;

  /** A frame has about a million characters at most, so this bounds the memory for an answer. */
  private static final int MOST_FRAMES = 32;

  private static final ServedStatement.CellEncoder AS_TEXT =
      value -> value == null ? null : Values.shown(value);

  @Override
  public Object answer(BrowserCall call) {
    int limit = Ints.constrainToRange(call.request().path("limit").asInt(MOST_ROWS), 0, MOST_ROWS);
    ServedStatement statement = call.client().create();
    SessionZone zone = call.client().session.options().zone();
    statement.progress = call.progress();
    statement.check = () -> requireSameZone(call, zone);
    // One row more tells whether there are others.
    ServedStatement.Reply reply =
        statement.execute(
            new ServedStatement.Order(call.text("sql"), List.of(), onlyQueries, limit + 1L, -1),
            AS_TEXT);
    if (reply.outcome() instanceof StatementOutcome.Changed changed) {
      ImmutableMap.Builder<String, Object> change =
          ImmutableMap.<String, Object>builder()
              .put("changed", changed.count())
              .put("warnings", changed.warnings())
              .put("notices", changed.notices());
      changed.action().ifPresent(id -> change.put("actionId", id));
      return change.buildOrThrow();
    }
    ServedStatement.Frame frame = reply.firstFrame();
    List<Object> rows = new ArrayList<>(frame.rows());
    for (int frames = 1; !frame.isLast() && frames < MOST_FRAMES; frames++) {
      frame = statement.fetch(rows.size(), -1, AS_TEXT);
      rows.addAll(frame.rows());
    }
    return ImmutableMap.of(
        "columns",
        ((StatementOutcome.Rows) reply.outcome())
            .columns().stream()
                .map(column -> Map.of("name", column.name(), "type", column.type().toString()))
                .toList(),
        "rows",
        rows.subList(0, Math.min(limit, rows.size())),
        "isCut",
        rows.size() > limit || !frame.isLast(),
        "warnings",
        reply.outcome().warnings());
  }

  private static void requireSameZone(BrowserCall call, SessionZone zone) {
    if (!call.client().session.options().zone().equals(zone)) {
      throw new CivilizerException(
          SqlState.UNSUPPORTED,
          "The time zone stays "
              + zone.name()
              + ", since the workbench runs each statement in a session of its own. Convert in the"
              + " query, as in created_at AT TIME ZONE 'Europe/Paris'.");
    }
  }
}
