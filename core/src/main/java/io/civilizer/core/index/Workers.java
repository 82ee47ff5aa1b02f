package io.civilizer.core.index;

import io.civilizer.core.engine.Queries;
import java.util.List;
import java.util.function.BiFunction;

/** Lends each step of an index its own means to run queries, so that steps can run at once. */
public interface Workers {
  /** Fails, naming {@code what}, if the step takes longer than the settings allow. */
  <T> T run(String what, BiFunction<Queries, List<Examiner>, T> step);
}
