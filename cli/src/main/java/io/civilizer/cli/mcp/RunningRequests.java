package io.civilizer.cli.mcp;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.cancel.Cancellation;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.server.McpSyncServerExchange;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import reactor.core.publisher.Mono;

/**
 * Lets a client cancel its requests. The SDK ignores that notification, and does not tell a tool
 * the id of its request.
 */
final class RunningRequests {
  private static final String CANCEL = "notifications/cancelled";
  private static final String KEY = "cancellation";
  private static final String REASON = "The client has cancelled the request.";

  private final Map<Object, Cancellation> byId = new ConcurrentHashMap<>();

  /** That of the request which a tool is answering. */
  static Cancellation cancellation(McpSyncServerExchange exchange) {
    return (Cancellation) requireNonNull(exchange.transportContext().get(KEY));
  }

  /**
   * A session that sees each message before the real one does. The SDK has no interface for that,
   * so it is one with no handlers, which overrides what the transport calls.
   */
  McpServerSession before(McpServerSession session, McpServerTransport transport) {
    return new McpServerSession(
        session.getId(), Duration.ZERO, transport, request -> Mono.empty(), Map.of(), Map.of()) {
      @Override
      public Mono<Void> handle(McpSchema.JSONRPCMessage message) {
        return pass(message, session);
      }

      @Override
      public Mono<Void> closeGracefully() {
        return session.closeGracefully();
      }

      @Override
      public void close() {
        session.close();
      }
    };
  }

  /** False for the answer to a cancelled request, which a client would report as a stray one. */
  boolean isAwaited(McpSchema.JSONRPCMessage message) {
    return !(message instanceof McpSchema.JSONRPCResponse response)
        || Optional.ofNullable(response.id())
            .map(byId::get)
            .flatMap(Cancellation::reason)
            .filter(REASON::equals)
            .isEmpty();
  }

  private Mono<Void> pass(McpSchema.JSONRPCMessage message, McpServerSession session) {
    if (message instanceof McpSchema.JSONRPCRequest request) {
      Cancellation cancellation = new Cancellation();
      byId.put(request.id(), cancellation);
      McpTransportContext known = McpTransportContext.create(Map.of(KEY, cancellation));
      return session
          .handle(request)
          .contextWrite(context -> context.put(McpTransportContext.KEY, known))
          .doFinally(signal -> byId.remove(request.id(), cancellation));
    } else if (message instanceof McpSchema.JSONRPCNotification notice
        && notice.method().equals(CANCEL)) {
      if (notice.params() instanceof Map<?, ?> parameters) {
        Optional.<Object>ofNullable(parameters.get("requestId"))
            .map(byId::get)
            .ifPresent(cancellation -> cancellation.cancel(REASON));
      }
      return Mono.empty();
    }
    return session.handle(message);
  }
}
