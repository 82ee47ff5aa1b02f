package io.civilizer.core.index;

import java.util.function.BiFunction;
import io.civilizer.core.engine.Queries;
import java.util.List;
/** Lends each step of an index its own means to run queries, so that steps can run at once. */
public interface Workers {
  /** Fails, naming {@code what}, if the step takes longer than the settings allow. */
  <T> T run(String what, BiFunction<Queries, List<Examiner>, T> step);
}
