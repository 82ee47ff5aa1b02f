package io.civilizer.duckdb;

import io.civilizer.core.engine.Engine;
import io.civilizer.core.engine.EngineFactory;
import io.civilizer.core.setting.Settings;
import java.nio.file.Path;
import java.util.List;

/** Starts the embedded engine. */
public final class DuckDbEngineFactory implements EngineFactory {
  @Override
  public boolean accepts(String engine) {
    return engine.equals(EMBEDDED) || engine.equals("duckdb");
  }

  @Override
  public void preload() {
    DuckDbLibrary.load();
  }

  @Override
  public Engine start(String engine, List<Path> readableFolders, Settings settings) {
    return new DuckDbEngine(readableFolders, settings);
  }
}
