package io.civilizer.server.avatica;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.workspace.Users;
import io.civilizer.jdbc.wire.WireFailures;
import io.civilizer.jdbc.wire.WireMessages;
import io.civilizer.server.Server;
import io.civilizer.server.http.HttpExchanges;
import io.civilizer.server.http.HttpRoute;
import java.io.IOException;
import java.util.Optional;
import org.apache.calcite.avatica.remote.Service;

/** Takes the requests of Avatica's protocol, which its clients send to any path. */
public record AvaticaRoute(Server server) implements HttpRoute {
  @Override
  public boolean takes(HttpExchange exchange) {
    return true;
  }

  @Override
  public void answer(HttpExchange exchange, Runnable requireOwner) throws IOException {
    try {
      Optional<Users.User> login = HttpLogins.admit(exchange.getRequestHeaders(), server.logins());
      Service.Request request = read(HttpExchanges.body(exchange));
      // Every other request needs an open connection's id, which only its client knows.
      if (login.isEmpty() && request instanceof Service.OpenConnectionRequest) {
        requireOwner.run();
      }
      send(exchange, 200, new AvaticaProtocol(server.sessions(), login).answer(request));
    } catch (RuntimeException | OutOfMemoryError thrown) {
      CivilizerException failure = CivilizerException.of(thrown);
      // Avatica's clients read an error only under 500.
      boolean isStranger = failure.state() == SqlState.LOGIN_REFUSED;
      if (isStranger) {
        exchange
            .getResponseHeaders()
            .set("WWW-Authenticate", "Basic realm=\"civilizer\", charset=\"UTF-8\"");
      }
      send(exchange, isStranger ? 401 : 500, WireFailures.response(failure));
    }
  }

  private static Service.Request read(byte[] body) {
    try {
      return requireNonNull(WireMessages.JSON.readValue(body, Service.Request.class));
    } catch (IOException | RuntimeException malformed) {
      throw new CivilizerException(
          SqlState.PROTOCOL,
          "The request is not one of Avatica's, in JSON. Connect through JDBC, or give another"
              + " client serialization=json.",
          malformed);
    }
  }

  private static void send(HttpExchange exchange, int status, Object answer) throws IOException {
    HttpExchanges.send(
        exchange, status, HttpExchanges.JSON, WireMessages.JSON.writeValueAsBytes(answer));
  }
}
