package io.civilizer.bench;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Times a gesture in the workbench by the page's own clock, and notes the SQL that it sends. */
final class TimedWindow {
  /** From the last press of a button or a key until an element holds the text. */
  private static final String WATCH =
      """
      ([selector, text]) => {
        const isThere = () =>
          [...document.querySelectorAll(selector)].some((found) => found.textContent.includes(text));
        let start;
        for (const type of ["mousedown", "keydown"]) {
          addEventListener(type, (event) => { start = event.timeStamp; }, true);
        }
        window.benchMillis = new Promise((resolve, reject) => {
          const limit = setTimeout(() => reject(new Error(`No ${text} in ${selector}`)), 120000);
          const observer = new MutationObserver(() => {
            if (isThere()) {
              observer.disconnect();
              clearTimeout(limit);
              resolve(performance.now() - start);
            }
          });
          observer.observe(document.body, { childList: true, subtree: true, characterData: true });
        });
        return isThere();
      }
      """;

  private final Page page;
  private final List<String> sent = new ArrayList<>();
  private final Set<Request> open = new HashSet<>();

  TimedWindow(Page page) {
    this.page = page;
    page.onRequest(
        request -> {
          open.add(request);
          if (request.postData() != null) {
            sent.add(request.postData());
          }
        });
    page.onRequestFinished(open::remove);
    page.onRequestFailed(open::remove);
  }

  void reload() {
    page.reload();
    // No event tells of the end of the old document's requests.
    open.clear();
  }

  /** The milliseconds until the gesture has put the text into an element of the selector. */
  double time(Runnable gesture, String selector, String text) {
    awaitRest();
    sent.clear();
    checkState(
        page.evaluate(WATCH, List.of(selector, text)).equals(false), "%s is there already", text);
    gesture.run();
    double millis = ((Number) page.evaluate("() => window.benchMillis")).doubleValue();
    awaitRest();
    return millis;
  }

  /** The first statement of the last gesture that has those words. */
  String statement(String words) throws IOException {
    for (String body : sent) {
      String sql = new ObjectMapper().readTree(body).path("sql").asText();
      if (sql.contains(words)) {
        return sql;
      }
    }
    throw new IllegalStateException("The page has sent no statement with " + words + ": " + sent);
  }

  /** Waits until no request is open, and none has followed the last. */
  void awaitRest() {
    do {
      page.waitForCondition(open::isEmpty);
      page.waitForTimeout(200);
    } while (!open.isEmpty());
  }
}
