package io.civilizer.server.browser;

import com.fasterxml.jackson.databind.JsonNode;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.server.ServedSession;
import java.util.function.Consumer;

/**
 * One request of a page. Its session serves it alone, and is closed when the page stops listening.
 *
 * @param progress shows a line on the page while the work goes on
 */
record BrowserCall(
    JsonNode request, Visitor visitor, ServedSession client, Consumer<String> progress) {
  /** What a page may ask for. Its answer is a map or a list, which becomes JSON. */
  interface Operation {
    Object answer(BrowserCall call);
  }

  String text(String field) {
    if (!request.path(field).isTextual()) {
      throw new CivilizerException(
          SqlState.PROTOCOL, "The request has no text " + field + ". Load the page again.");
    }
    return request.path(field).asText();
  }
}
