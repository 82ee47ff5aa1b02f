package io.civilizer.server.http;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;

/** Answers some of the HTTP port's requests. */
public interface HttpRoute {
  boolean takes(HttpExchange exchange);

  /** {@code requireOwner} fails if the system tells that the client runs under another account. */
  void answer(HttpExchange exchange, Runnable requireOwner) throws IOException;
}
