package io.civilizer.server.http;

import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.civilizer.core.type.Values;
import io.civilizer.server.LoginGate;
import io.civilizer.server.Server;
import io.civilizer.server.SocketOwners;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Hands each HTTP request to the first route that takes it, and answers the health check. */
public final class HttpListener implements Server.Listener {
  static {
    // The JDK's server reads these once. It would hold each answer back 40 ms, and wait for a
    // request forever.
    Map.of("nodelay", "true", "maxReqTime", "60", "maxIdleConnections", "2000")
        .forEach(
            (key, value) -> System.getProperties().putIfAbsent("sun.net.httpserver." + key, value));
  }

  private final Server server;
  private final List<HttpRoute> routes;
  private final HttpServer http;
  private final ExecutorService threads;

  /** The system's id of the user who runs the server; empty if it tells no socket's owner. */
  private final Optional<String> owner;

  private HttpListener(Server server, InetSocketAddress address, List<HttpRoute> routes)
      throws IOException {
    this.server = server;
    this.routes = routes;
    Server.Options options = server.options();
    int backlog = 4 * options.maxConnections() + 64;
    if (options.tls().isPresent()) {
      HttpsServer secure = HttpsServer.create(address, backlog);
      secure.setHttpsConfigurator(new HttpsConfigurator(options.tls().get()));
      http = secure;
    } else {
      http = HttpServer.create(address, backlog);
    }
    owner =
        address.getAddress().isLoopbackAddress()
            ? SocketOwners.ofListener(http.getAddress())
            : Optional.empty();
    // No request waits for a thread, lest a cancel wait for the statement that it is to stop.
    threads =
        new ThreadPoolExecutor(
            0,
            backlog,
            1,
            TimeUnit.MINUTES,
            new SynchronousQueue<>(),
            new ThreadFactoryBuilder()
                .setDaemon(true)
                .setNameFormat("civilizer-server-%d")
                .build());
    http.setExecutor(threads);
    http.createContext("/", this::handle);
    http.start();
  }

  public static Server.Protocol serving(HttpRoute... routes) {
    return (server, address) -> new HttpListener(server, address, List.of(routes));
  }

  @Override
  public int port() {
    return http.getAddress().getPort();
  }

  @Override
  public void close() {
    MoreExecutors.shutdownAndAwaitTermination(threads, Server.GRACE);
    http.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (exchange.getRequestURI().getPath().equals("/health")) {
        health(exchange);
        return;
      }
      for (HttpRoute route : routes) {
        if (route.takes(exchange)) {
          route.answer(exchange, () -> requireOwner(exchange));
          return;
        }
      }
      HttpExchanges.send(exchange, 404, "text/plain", "There is nothing at this address.");
    }
  }

  private void requireOwner(HttpExchange exchange) {
    owner.ifPresent(
        id ->
            LoginGate.requireOwner(
                id,
                SocketOwners.ofClient(exchange.getRemoteAddress(), exchange.getLocalAddress())));
  }

  /** Needs no login, and so tells only numbers. */
  private void health(HttpExchange exchange) throws IOException {
    Server.Health health = server.health();
    HttpExchanges.send(
        exchange,
        health.isWell() ? 200 : 503,
        HttpExchanges.JSON,
        Values.json(
            ImmutableMap.of(
                "status",
                health.isWell() ? "ok" : "unavailable",
                "connections",
                health.connections(),
                "statements",
                health.statements(),
                "index",
                health.lastIndex())));
  }
}
