package io.civilizer.server.browser;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableMap;
import com.google.common.hash.Hashing;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.type.Values;
import io.civilizer.server.ServedSession;
import io.civilizer.server.ServedSessions;
import io.civilizer.server.Server;
import io.civilizer.server.http.HttpExchanges;
import io.civilizer.server.http.HttpRoute;
import io.civilizer.workbench.WorkbenchFiles;
import io.civilizer.workbench.WorkbenchPage;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Serves the workbench's page and scripts to anyone, and its calls to its own logged-in page. */
public final class WorkbenchRoute implements HttpRoute {
  private static final String FILES = "/" + WorkbenchPage.FOLDER;
  private static final String CALLS = FILES + "api/";
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Server server;
  private final BrowserLogins logins;
  private final Map<String, BrowserCall.Operation> operations;

  public WorkbenchRoute(Server server, BrowserLogins logins) {
    this.server = server;
    this.logins = logins;
    operations =
        ImmutableMap.<String, BrowserCall.Operation>builder()
            .put("visitor", call -> describe(call.visitor()))
            // A link can make a page run a query, so a query never acts.
            .put("query", new StatementOperation(true))
            .put("statement", new StatementOperation(false))
            .put("export", new ExportOperation())
            .put("add-source", new SourceOperations(server.workspace())::add)
            .put("remove-source", new SourceOperations(server.workspace())::remove)
            .buildOrThrow();
  }

  @Override
  public boolean takes(HttpExchange exchange) {
    return !exchange.getRequestMethod().equals("POST")
        || exchange.getRequestURI().getPath().startsWith(FILES);
  }

  @Override
  public void answer(HttpExchange exchange, Runnable requireOwner) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Content-Security-Policy", "frame-ancestors 'none'");
    headers.set("Cross-Origin-Opener-Policy", "same-origin");
    headers.set("Cross-Origin-Resource-Policy", "same-origin");
    headers.set("X-Content-Type-Options", "nosniff");
    headers.set("Cache-Control", "no-store");
    String path = exchange.getRequestURI().getPath();
    try {
      if (!logins.needsPassword() && !HttpExchanges.isForLoopback(exchange.getRequestHeaders())) {
        throw refused("Without users, the workbench is served only as localhost.");
      } else if (path.startsWith(CALLS)) {
        requireOwnPage(exchange);
        call(exchange, path.substring(CALLS.length()), requireOwner);
      } else {
        file(exchange, path);
      }
    } catch (RuntimeException | OutOfMemoryError thrown) {
      CivilizerException failure = CivilizerException.of(thrown);
      HttpExchanges.send(
          exchange,
          failure.state() == SqlState.LOGIN_REFUSED ? 403 : 500,
          HttpExchanges.JSON,
          CallStream.error(failure));
    }
  }

  private static void file(HttpExchange exchange, String path) throws IOException {
    Optional<String> text =
        path.equals("/")
            ? Optional.of(WorkbenchPage.served())
            : Optional.of(path)
                .filter(name -> name.startsWith(FILES))
                .flatMap(name -> WorkbenchFiles.script(name.substring(FILES.length())));
    if (text.isEmpty()) {
      HttpExchanges.send(exchange, 404, "text/plain", "There is no such page. Go to /.");
      return;
    }
    String tag = "\"" + Hashing.murmur3_128().hashString(text.get(), UTF_8) + "\"";
    exchange.getResponseHeaders().set("Cache-Control", "no-cache");
    exchange.getResponseHeaders().set("ETag", tag);
    if (tag.equals(exchange.getRequestHeaders().getFirst("If-None-Match"))) {
      exchange.sendResponseHeaders(304, -1);
    } else {
      String type = path.equals("/") ? "text/html" : "text/javascript";
      HttpExchanges.send(exchange, 200, type + "; charset=utf-8", text.get());
    }
  }

  private void call(HttpExchange exchange, String name, Runnable requireOwner) throws IOException {
    JsonNode request = read(HttpExchanges.body(exchange));
    String token = requireNonNullElse(exchange.getRequestHeaders().getFirst("Civilizer-Token"), "");
    switch (name) {
      case "login-method" -> send(exchange, logins.method());
      case "login" -> send(exchange, logins.logIn(request, requireOwner));
      case "logout" -> {
        logins.logOut(token);
        send(exchange, true);
      }
      default -> run(exchange, name, request, logins.visitor(token));
    }
  }

  private void run(HttpExchange exchange, String name, JsonNode request, Visitor visitor)
      throws IOException {
    BrowserCall.Operation operation = operations.get(name);
    if (operation == null) {
      throw new CivilizerException(
          SqlState.PROTOCOL, "The server has no such call. Load the page again.");
    }
    ServedSessions sessions = server.sessions();
    String id = BrowserLogins.secret();
    sessions.open(id, visitor.login(), Map.of("user", visitor.name()), "workbench");
    ServedSession own = sessions.use(id, visitor.login(), Function.identity());
    try {
      CallStream.answer(
          exchange,
          progress ->
              sessions.use(
                  id,
                  visitor.login(),
                  client -> operation.answer(new BrowserCall(request, visitor, client, progress))));
    } finally {
      sessions.closeIf(own::equals);
    }
  }

  private Map<String, Object> describe(Visitor visitor) {
    return Map.of(
        "name", visitor.name(),
        "isOwner", visitor.isOwner(),
        "isReadOnly", visitor.isReadOnly(),
        "hasLogin", visitor.login().isPresent(),
        "workspace", String.valueOf(server.workspace().folder().getFileName()));
  }

  /**
   * A browser lets another page send JSON only with our consent, which is never given. It also
   * tells where a request is from: in Sec-Fetch-Site, or else in Origin.
   */
  private static void requireOwnPage(HttpExchange exchange) {
    Headers headers = exchange.getRequestHeaders();
    String site = headers.getFirst("Sec-Fetch-Site");
    String origin = headers.getFirst("Origin");
    boolean isOwn =
        site != null
            ? site.equals("same-origin")
            : origin == null || origin.endsWith("://" + headers.getFirst("Host"));
    if (!isOwn
        || !exchange.getRequestMethod().equals("POST")
        || !HttpExchanges.JSON.equals(headers.getFirst("Content-Type"))) {
      throw refused("The workbench takes calls only from its own page.");
    }
  }

  private static JsonNode read(byte[] body) {
    try {
      return JSON.readTree(body);
    } catch (IOException malformed) {
      throw new CivilizerException(
          SqlState.PROTOCOL, "The request is no JSON. Load the page again.", malformed);
    }
  }

  private static void send(HttpExchange exchange, Object answer) throws IOException {
    HttpExchanges.send(exchange, 200, HttpExchanges.JSON, Values.json(Map.of("answer", answer)));
  }

  private static CivilizerException refused(String why) {
    return new CivilizerException(SqlState.LOGIN_REFUSED, why);
  }
}
