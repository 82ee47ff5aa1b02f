package io.civilizer.spark.connect;

import io.civilizer.core.source.Cancellation;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.sparkproject.io.grpc.ManagedChannel;

/** The channel to one Spark Connect server, and our session there. Thread-safe. */
public final class Cluster implements AutoCloseable {
  final Address address;
  final Duration timeout;
  final Map<String, String> settings;
  private final AtomicReference<@Nullable Session> current = new AtomicReference<>();
  private ManagedChannel channel;

  /** {@code timeout} is how long the cluster may be silent, or run no task. */
  public Cluster(Address address, Duration timeout, Map<String, String> settings) {
    this.address = address;
    this.timeout = timeout;
    this.settings = settings;
    channel = address.open();
  }

  /** A session that has the settings. */
  public Session session(Cancellation cancellation) {
    Session known = current.get();
    if (known != null && !known.isGone()) {
      return known;
    }
    Session opened = new Session(this, cancellation);
    if (current.compareAndSet(known, opened)) {
      return opened;
    }
    opened.release();
    return session(cancellation);
  }

  /**
   * A channel that has failed would wait longer each time before it tries again, and a frozen one
   * for ever.
   */
  synchronized void reconnect() {
    if (!channel.isShutdown()) {
      channel.shutdown();
      channel = address.open();
    }
  }

  synchronized ManagedChannel channel() {
    return channel;
  }

  @Override
  public void close() {
    Session last = current.get();
    if (last != null) {
      last.release();
    }
    channel().shutdownNow();
  }
}
