package io.civilizer.runtime.session;

import com.google.common.util.concurrent.Uninterruptibles;
import io.civilizer.core.engine.EngineFactory;
import io.civilizer.core.store.Json;
import io.civilizer.planner.language.PlannerClasses;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;

/** Loads on another core what a process's first statement will need. */
public final class Preloading {
  private static final AtomicBoolean BEGUN = new AtomicBoolean();
  private static volatile CountDownLatch planner = new CountDownLatch(0);
  private static boolean isExiting;

  private Preloading() {}

  /** Loads the libraries that any thread may use meanwhile. */
  static void begin() {
    if (!BEGUN.getAndSet(true)) {
      start(Preloading::loadLibraries);
    }
  }

  /**
   * Loads the planner first. No thread may use Calcite before {@link #awaitPlanner}: its classes
   * initialize each other in circles, where two threads could wait for each other for ever.
   */
  public static void beginWithPlanner() {
    if (!BEGUN.getAndSet(true)) {
      planner = new CountDownLatch(1);
      start(
          () -> {
            try {
              PlannerClasses.initialize();
            } finally {
              planner.countDown();
            }
            loadLibraries();
          });
    }
  }

  /** Returns at once unless the planner is being loaded. */
  public static void awaitPlanner() {
    if (planner.getCount() > 0) {
      loadJson();
      Uninterruptibles.awaitUninterruptibly(planner);
    }
  }

  private static void start(Runnable work) {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(Preloading::exit));
    } catch (IllegalStateException exiting) {
      exit();
    }
    Thread loader = new Thread(work, "civilizer-preloading");
    loader.setDaemon(true);
    loader.start();
  }

  private static void loadLibraries() {
    loadJson();
    loadEngine();
  }

  private static void loadJson() {
    var unused = Json.hash(List.of());
  }

  private static synchronized void loadEngine() {
    if (!isExiting) {
      EngineFactory.of(EngineFactory.EMBEDDED).preload();
    }
  }

  /** Waits for the engine: an exit would tear down its code as it starts, or leave it unpacked. */
  private static synchronized void exit() {
    isExiting = true;
  }
}
