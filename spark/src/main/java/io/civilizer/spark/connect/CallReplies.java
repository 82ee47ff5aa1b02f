package io.civilizer.spark.connect;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.civilizer.core.cancel.Cancellation;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.sparkproject.io.grpc.CallOptions;
import org.sparkproject.io.grpc.ClientCall;
import org.sparkproject.io.grpc.ManagedChannel;
import org.sparkproject.io.grpc.Metadata;
import org.sparkproject.io.grpc.MethodDescriptor;
import org.sparkproject.io.grpc.Status;

/** The replies to one call, which a cancel interrupts. The next is asked for when one is taken. */
final class CallReplies<T> implements AutoCloseable {
  private static final long PATIENCE_MILLIS = 50;

  private final ClientCall<?, T> call;
  private final BlockingQueue<Optional<T>> arrived = new LinkedBlockingQueue<>();
  private volatile Status status = Status.OK;
  private volatile Metadata trailers = new Metadata();
  private boolean ended;

  <R> CallReplies(
      ManagedChannel channel, MethodDescriptor<R, T> method, CallOptions options, R request) {
    ClientCall<R, T> started = channel.newCall(method, options);
    call = started;
    started.start(
        new ClientCall.Listener<>() {
          @Override
          public void onMessage(T reply) {
            arrived.add(Optional.of(reply));
          }

          @Override
          public void onClose(Status last, Metadata lastTrailers) {
            status = last;
            trailers = lastTrailers;
            arrived.add(Optional.empty());
          }
        },
        new Metadata());
    started.sendMessage(request);
    started.halfClose();
    started.request(2);
  }

  /**
   * Null after the last. While it waits, it runs {@code meanwhile} now and then, which may throw.
   */
  @Nullable T next(Runnable meanwhile) {
    try {
      while (!ended) {
        meanwhile.run();
        Optional<T> reply = arrived.poll(PATIENCE_MILLIS, MILLISECONDS);
        if (reply != null && reply.isPresent()) {
          call.request(1);
          return reply.get();
        }
        ended = reply != null;
      }
    } catch (InterruptedException interrupted) {
      throw Cancellation.interrupted(interrupted);
    }
    if (!status.isOk()) {
      throw status.asRuntimeException(trailers);
    }
    return null;
  }

  @Override
  public void close() {
    call.cancel("closed", null);
  }
}
