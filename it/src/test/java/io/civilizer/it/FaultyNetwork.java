package io.civilizer.it;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;

/** A loopback relay to a test server, which can die or fall silent in the middle of a result. */
final class FaultyNetwork implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicLong allowance = new AtomicLong(Long.MAX_VALUE);
  private final AtomicLong accepted = new AtomicLong();
  private volatile boolean silent;

  FaultyNetwork(int serverPort) throws IOException {
    background(
        () -> {
          while (true) {
            Socket client = listener.accept();
            Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
            accepted.incrementAndGet();
            sockets.addAll(List.of(client, server));
            background(() -> relay(client, server));
            background(() -> relay(server, client));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  long connections() {
    return accepted.get();
  }

  /** After that many more bytes, passes on nothing, and if not {@code silently} hangs up. */
  void failAfter(long bytes, boolean silently) {
    silent = silently;
    allowance.set(bytes);
  }

  /** Drops the connections there are, and lets new ones through. */
  void restart() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    allowance.set(Long.MAX_VALUE);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    restart();
  }

  private boolean relay(Socket from, Socket to) throws IOException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[8192];
      for (int size; (size = from.getInputStream().read(buffer)) >= 0; ) {
        if (allowance.addAndGet(-size) >= 0) {
          to.getOutputStream().write(buffer, 0, size);
        } else if (!silent) {
          return false;
        }
      }
      return true;
    }
  }

  private static void background(Callable<Boolean> work) {
    Thread thread = new Thread(new FutureTask<>(work));
    thread.setDaemon(true);
    thread.start();
  }
}
