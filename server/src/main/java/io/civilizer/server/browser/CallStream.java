package io.civilizer.server.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpExchange;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.type.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Answers a call in lines of JSON: any {@code progress}, and then the {@code answer} or the {@code
 * error}. Meanwhile it sends empty lines, since only a write shows that the page has gone.
 */
final class CallStream {
  private static final int PULSE_MILLIS = 100;

  /** The work waits for a slow page, so that a download does not pile up in memory. */
  private static final int MOST_WAITING_LINES = 16;

  private static final Executor WORKERS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("civilizer-page-%d").build());

  private record Line(String json, boolean isLast) {}

  private CallStream() {}

  /** Fails as soon as the page has gone. The caller must then stop the work. */
  static void answer(HttpExchange exchange, Function<Consumer<String>, Object> work)
      throws IOException {
    BlockingQueue<Line> lines = new LinkedBlockingQueue<>(MOST_WAITING_LINES);
    AtomicBoolean isHeard = new AtomicBoolean(true);
    Consumer<Line> send =
        line -> {
          if (isHeard.get()) {
            Uninterruptibles.putUninterruptibly(lines, line);
          }
        };
    Consumer<String> progress =
        step -> send.accept(new Line(Values.json(Map.of("progress", step)), false));
    WORKERS.execute(
        () -> {
          try {
            send.accept(new Line(Values.json(Map.of("answer", work.apply(progress))), true));
          } catch (RuntimeException | Error thrown) {
            send.accept(new Line(error(CivilizerException.of(thrown)), true));
          }
        });
    try {
      write(lines, exchange);
    } finally {
      isHeard.set(false);
      lines.clear();
    }
  }

  private static void write(BlockingQueue<Line> lines, HttpExchange exchange) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "application/x-ndjson");
    // Else nginx would hold the lines back.
    exchange.getResponseHeaders().set("X-Accel-Buffering", "no");
    exchange.sendResponseHeaders(200, 0);
    OutputStream page = exchange.getResponseBody();
    Line line;
    do {
      line = next(lines);
      page.write((line.json() + "\n").getBytes(UTF_8));
      page.flush();
    } while (!line.isLast());
  }

  static String error(CivilizerException failure) {
    Map<String, Object> error = new LinkedHashMap<>();
    error.put("message", failure.getMessage());
    error.put("state", failure.state().code());
    failure
        .position()
        .ifPresent(at -> error.put("position", Map.of("line", at.line(), "column", at.column())));
    return Values.json(Map.of("error", error));
  }

  private static Line next(BlockingQueue<Line> lines) throws IOException {
    try {
      Line line = lines.poll(PULSE_MILLIS, TimeUnit.MILLISECONDS);
      return line == null ? new Line("", false) : line;
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new IOException("The server is stopping.", stopping);
    }
  }
}
