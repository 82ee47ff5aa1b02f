package io.civilizer.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import java.io.IOException;
import java.io.OutputStream;

/** What every route does with a request. */
public final class HttpExchanges {
  public static final String JSON = "application/json";

  private static final int MOST_REQUEST_BYTES = 16 << 20;

  private HttpExchanges() {}

  public static byte[] body(HttpExchange exchange) throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(MOST_REQUEST_BYTES + 1);
    if (body.length > MOST_REQUEST_BYTES) {
      exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
      throw new CivilizerException(
          SqlState.LIMIT_EXCEEDED,
          "The statement and its parameters exceed the server's limit of 16 MB. Split it.");
    }
    return body;
  }

  /** False also if a web page has had its own host's name lead to this machine. */
  public static boolean isForLoopback(Headers headers) {
    try {
      String host =
          HostAndPort.fromString(requireNonNullElse(headers.getFirst("Host"), "")).getHost();
      return host.equalsIgnoreCase("localhost")
          || InetAddresses.forString(host).isLoopbackAddress();
    } catch (IllegalArgumentException noAddress) {
      return false;
    }
  }

  public static void send(HttpExchange exchange, int status, String type, String text)
      throws IOException {
    send(exchange, status, type, text.getBytes(UTF_8));
  }

  public static void send(HttpExchange exchange, int status, String type, byte[] body)
      throws IOException {
    boolean isHead = exchange.getRequestMethod().equals("HEAD");
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(status, isHead ? -1 : body.length);
    if (!isHead) {
      exchange.getResponseBody().write(body);
    }
  }
}
