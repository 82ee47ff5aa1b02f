package io.civilizer.server.avatica;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.sun.net.httpserver.Headers;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.workspace.Users;
import io.civilizer.server.LoginGate;
import io.civilizer.server.http.HttpExchanges;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads whom an HTTP request is from, and keeps web pages out. */
final class HttpLogins {
  private HttpLogins() {}

  /** Empty on a server without users, which only this machine's programs reach. */
  static Optional<Users.User> admit(Headers headers, LoginGate gate) {
    boolean needsLogin = gate.needsLogin();
    // A web page can have a browser post to loopback, under its own origin or its own host's name.
    if (headers.containsKey("Origin") || (!needsLogin && !HttpExchanges.isForLoopback(headers))) {
      throw new CivilizerException(
          SqlState.LOGIN_REFUSED,
          "The server takes no requests from web pages, and without users none for another host"
              + " than localhost. Connect through JDBC.");
    }
    if (!needsLogin) {
      return Optional.empty();
    }
    List<String> login = login(headers.getFirst("Authorization"));
    return Optional.of(gate.verify(login.get(0), login.size() == 2 ? login.get(1) : ""));
  }

  private static List<String> login(@Nullable String authorization) {
    try {
      return Splitter.on(':')
          .limit(2)
          .splitToList(
              new String(
                  Base64.getDecoder()
                      .decode(requireNonNullElse(authorization, "").replaceFirst("^Basic ", "")),
                  UTF_8));
    } catch (IllegalArgumentException malformed) {
      return List.of("");
    }
  }
}
