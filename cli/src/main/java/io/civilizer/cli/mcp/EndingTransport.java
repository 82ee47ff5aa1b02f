package io.civilizer.cli.mcp;

import com.google.common.util.concurrent.Uninterruptibles;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import reactor.core.publisher.Mono;

/**
 * The SDK's transport over two streams, whose end can be awaited. The SDK stops reading at the end
 * of the input or at a line that is no message, and tells nobody of either.
 */
final class EndingTransport extends StdioServerTransportProvider {
  private final CountDownLatch ended = new CountDownLatch(1);
  private final RunningRequests requests = new RunningRequests();
  private final WatchedInput input;

  EndingTransport(McpJsonMapper json, InputStream in, OutputStream out) {
    this(json, new WatchedInput(in), out);
  }

  private EndingTransport(McpJsonMapper json, WatchedInput input, OutputStream out) {
    super(json, input, out);
    this.input = input;
  }

  /** Fails unless it was the client that ended the conversation. */
  void awaitEnd() {
    Uninterruptibles.awaitUninterruptibly(ended);
    if (!input.isExhausted) {
      throw new CivilizerException(
          SqlState.BAD_DATA,
          "Cannot read standard input: a line is no message of the Model Context Protocol, or is"
              + " too long. Let an agent's client start this command, as docs/agents.md shows.");
    }
  }

  @Override
  public void setSessionFactory(McpServerSession.Factory sessions) {
    super.setSessionFactory(
        transport -> requests.before(sessions.create(new Watched(transport)), transport));
  }

  private final class Watched implements McpServerTransport {
    private final McpServerTransport transport;

    Watched(McpServerTransport transport) {
      this.transport = transport;
    }

    @Override
    public void close() {
      transport.close();
      ended.countDown();
    }

    @Override
    public Mono<Void> closeGracefully() {
      return transport.closeGracefully();
    }

    @Override
    public Mono<Void> sendMessage(McpSchema.JSONRPCMessage message) {
      return requests.isAwaited(message) ? transport.sendMessage(message) : Mono.empty();
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
      return transport.unmarshalFrom(data, type);
    }

    @Override
    public List<String> protocolVersions() {
      return transport.protocolVersions();
    }
  }

  private static final class WatchedInput extends FilterInputStream {
    volatile boolean isExhausted;

    WatchedInput(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      isExhausted = count < 0;
      return count;
    }
  }
}
