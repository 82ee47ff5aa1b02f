package io.civilizer.runtime.session;

import com.google.common.base.Ticker;
import io.civilizer.core.catalog.Sources;
import io.civilizer.core.decision.DecisionReader;
import io.civilizer.core.engine.Engine;
import io.civilizer.core.engine.EngineFactory;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.workspace.Configuration;
import io.civilizer.core.workspace.Workspace;
import io.civilizer.runtime.metadata.CatalogMemory;
import io.civilizer.runtime.view.ViewFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A workspace's open sources and its engines, which all of a process's connections share. It lives
 * while someone holds it, and a changed configuration gets a new one.
 */
final class Federation {
  private static final Map<Workspace, Federation> CURRENT = new HashMap<>();

  final Workspace workspace;
  final Configuration configuration;
  final Sources sources;
  final KeptPlans plans = new KeptPlans();
  final DecisionReader decisions = new DecisionReader();
  final CatalogMemory catalogMemory = new CatalogMemory(Ticker.systemTicker());
  private int holders;
  private final Map<String, Engine> engines = new HashMap<>();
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
      decisions.close();
      sources.close();
      engines.values().forEach(Engine::close);
    }
  }

  /**
   * The engine, started at its first use. A connection's memory limit holds for all connections.
   */
  synchronized Engine engine(SessionOptions options) {
    Engine started =
        engines.computeIfAbsent(
            engineName(options),
            name -> {
              Engine engine =
                  EngineFactory.of(name).start(name, readableFolders(), configuration.settings());
              Optional.ofNullable(memoryLimit).ifPresent(engine::limitMemory);
              return engine;
            });
    String limit = options.memoryLimit().orElse(null);
    if (limit != null && !limit.equals(memoryLimit)) {
      engines.values().forEach(engine -> engine.limitMemory(limit));
      memoryLimit = limit;
    }
    return started;
  }

  /** Whether the engine runs in this process. It is not started. */
  boolean isEmbedded(SessionOptions options) {
    String name = engineName(options);
    return name.equals(EngineFactory.EMBEDDED)
        || EngineFactory.of(name).accepts(EngineFactory.EMBEDDED);
  }

  private String engineName(SessionOptions options) {
    return options.engine().orElse(configuration.settings().text(Setting.ENGINE));
  }

  private List<Path> readableFolders() {
    List<Path> folders = new ArrayList<>(sources.folders());
    try {
      folders.add(ViewFolder.root(workspace));
    } catch (CivilizerException unwritable) {
      // Only materialized views need the folder, and they report why it cannot be made.
    }
    return folders;
  }
}
