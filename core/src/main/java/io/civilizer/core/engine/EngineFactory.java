package io.civilizer.core.engine;

import io.civilizer.core.setting.Settings;
import java.nio.file.Path;
import java.util.List;

/** Starts one kind of engine. Found by {@link java.util.ServiceLoader}. */
public interface EngineFactory {
  /** Whether this is the engine that the {@code engine} setting names. */
  boolean accepts(String engine);

  /** Starts an engine that reads files in the given folders and nowhere else. */
  Engine start(List<Path> readableFolders, Settings settings);
}
