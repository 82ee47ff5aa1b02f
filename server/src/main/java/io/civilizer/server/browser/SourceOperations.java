package io.civilizer.server.browser;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.TypedSource;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Adds and removes sources. Whoever may do that can read any file of the machine, so it is for the
 * owner alone. Neither is a statement, and so no location reaches the query log.
 */
record SourceOperations(Workspace workspace) {
  /** Answers with the number of its tables. */
  Object add(BrowserCall call) {
    requireOwner(call);
    Map<String, String> options = new LinkedHashMap<>();
    call.request()
        .path("options")
        .properties()
        .forEach(option -> options.put(option.getKey(), option.getValue().asText()));
    TypedSource source = new TypedSource(call.text("name"), call.text("location"), options);
    return Map.of("tables", source.addTo(workspace).size());
  }

  Object remove(BrowserCall call) {
    requireOwner(call);
    workspace.remove(call.text("name"));
    return Map.of();
  }

  private static void requireOwner(BrowserCall call) {
    if (!call.visitor().isOwner()) {
      throw new CivilizerException(
          SqlState.READ_ONLY,
          "Cannot change the sources: only the workspace's owner can. Ask them to use `civilizer"
              + " ui`, `add` or `remove` on the server's machine.");
    }
  }
}
