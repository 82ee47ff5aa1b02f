package io.civilizer.planner.session;

import io.civilizer.core.catalog.Sources;
import io.civilizer.core.engine.Engine;
import io.civilizer.core.engine.EngineFactory;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.workspace.Configuration;
import io.civilizer.core.workspace.Passwords;
import io.civilizer.core.workspace.Workspace;
import java.util.HashMap;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * A workspace's open sources and its engine, which all of a process's connections share. It lives
 * while someone holds it, and a changed configuration gets a new one.
 */
final class Federation {
  private static final Map<Workspace, Federation> CURRENT = new HashMap<>();

  final Workspace workspace;
  final Configuration configuration;
  final Sources sources;
  private int holders;
  private @Nullable Engine engine;
  private @Nullable String memoryLimit;

  private Federation(Workspace workspace, Configuration configuration) {
    this.workspace = workspace;
    this.configuration = configuration;
    sources = new Sources(workspace, configuration);
  }

  /** The federation for the configuration as it is now. The caller must {@link #release} it. */
  static Federation acquire(Workspace workspace) {
    Configuration configuration = workspace.configuration();
    synchronized (CURRENT) {
      Federation federation = CURRENT.get(workspace);
      if (federation == null || !federation.configuration.equals(configuration)) {
        federation = new Federation(workspace, configuration);
        CURRENT.put(workspace, federation);
      }
      return federation.retain();
    }
  }

  Federation retain() {
    synchronized (CURRENT) {
      holders++;
      return this;
    }
  }

  void release() {
    synchronized (CURRENT) {
      if (--holders > 0) {
        return;
      }
      CURRENT.remove(workspace, this);
    }
    synchronized (this) {
      sources.close();
      if (engine != null) {
        engine.close();
      }
    }
  }

  /**
   * The engine, started at its first use. A connection's memory limit holds for all connections.
   */
  synchronized Engine engine(SessionOptions options) {
    Engine started = engine;
    if (started == null) {
      started =
          factory(options.engine().orElse(configuration.settings().text(Setting.ENGINE)))
              .start(sources.folders(), configuration.settings());
      engine = started;
    }
    String limit = options.memoryLimit().orElse(null);
    if (limit != null && !limit.equals(memoryLimit)) {
      started.limitMemory(limit);
      memoryLimit = limit;
    }
    return started;
  }

  static EngineFactory factory(String name) {
    for (EngineFactory factory :
        ServiceLoader.load(EngineFactory.class, Federation.class.getClassLoader())) {
      if (factory.accepts(name)) {
        return factory;
      }
    }
    throw new CivilizerException(
        SqlState.CONFIGURATION,
        "Unknown engine " + Passwords.mask(name) + ". Leave the setting out, or give embedded.");
  }
}
