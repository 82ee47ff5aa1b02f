package io.civilizer.core.engine;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.setting.Settings;
import io.civilizer.core.workspace.Passwords;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceLoader;

/** Starts one kind of engine. Found by {@link java.util.ServiceLoader}. */
public interface EngineFactory {
  /** The name of the engine that runs in this process. */
  String EMBEDDED = "embedded";

  /** The factory for a value of the {@code engine} setting. */
  static EngineFactory of(String engine) {
    for (EngineFactory factory :
        ServiceLoader.load(EngineFactory.class, EngineFactory.class.getClassLoader())) {
      if (factory.accepts(engine)) {
        return factory;
      }
    }
    // What follows a semicolon may be a token.
    throw new CivilizerException(
        SqlState.CONFIGURATION,
        "Unknown engine "
            + Passwords.mask(engine.replaceFirst(";.*", ""))
            + ". Give embedded, or sc://host:15002 with civilizer-spark.jar in CIVILIZER_CLASSPATH;"
            + " see docs/scaling.md.");
  }

  /** Whether this is the engine that the {@code engine} setting names. */
  boolean accepts(String engine);

  /** Loads what takes long to load, ahead of the first start. That reports any failure. */
  default void preload() {}

  /** Starts an engine that reads files in the given folders and nowhere else. */
  Engine start(String engine, List<Path> readableFolders, Settings settings);
}
