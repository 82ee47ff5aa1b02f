package io.civilizer.runtime.session;

import java.util.function.Consumer;

/** Tells the steps of its later work while that runs. */
public interface Watched {
  /** The steps may come from any thread. */
  void watch(Consumer<String> steps);
}
