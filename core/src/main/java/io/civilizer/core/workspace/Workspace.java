package io.civilizer.core.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Predicates;
import com.google.common.cache.CacheBuilder;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.TableName;
import io.civilizer.core.setting.Settings;
import io.civilizer.core.source.SourceDefinition;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;

/**
 * A workspace folder. {@code docs/workspace.md} specifies what it holds.
 *
 * <p>The configuration and every store that is opened on a {@link #limitedTo limited} workspace
 * leave out what its rights do not allow, so the code that reads them need not know of rights.
 *
 * @param visibleTables whether a table belongs to a source that the rights allow
 * @param onAction is told the id of each action that is made on it, before that is committed
 */
public record Workspace(
    Path folder, Rights rights, Predicate<TableName> visibleTables, LongConsumer onAction) {
  private static final String STATE = ".civilizer";
  private static final String DECISIONS = "decisions.db";
  private static final Object EDITING = new Object();

  /** Each statement reads the file, which has rarely changed. These are the texts parsed lately. */
  private static final Map<String, Configuration> PARSED =
      CacheBuilder.newBuilder().maximumSize(16).<String, Configuration>build().asMap();

  public Workspace {
    folder = folder.toAbsolutePath().normalize();
  }

  public Workspace(Path folder) {
    this(folder, Rights.ALL, Predicates.alwaysTrue(), action -> {});
  }

  /** The workspace as a user with those rights has it. */
  public Workspace limitedTo(Rights limit, Predicate<TableName> tables) {
    return limit.isLimited() ? new Workspace(folder, limit, tables, onAction) : this;
  }

  public Workspace watchedBy(LongConsumer watcher) {
    return new Workspace(folder, rights, visibleTables, watcher);
  }

  public boolean exists() {
    return Files.exists(configurationFile());
  }

  /** The configuration as the file has it now. */
  public Configuration configuration() {
    if (!exists()) {
      throw new CivilizerException(
          SqlState.UNREACHABLE,
          "There is no workspace in "
              + folder
              + ": it has no civilizer.yaml. Make one with `civilizer add NAME LOCATION`, or name"
              + " another folder.");
    }
    keepStatePrivate();
    String text = readText();
    Configuration known = PARSED.get(text);
    if (known == null) {
      known = new ConfigurationFile(configurationFile(), text).read();
      PARSED.put(text, known);
    }
    return known.limitedTo(rights);
  }

  /** The file of people's decisions, which nothing can rebuild. */
  public Path decisionsFile() {
    return stateFolder().resolve(DECISIONS);
  }

  /** False until something has opened the file of decisions, which a plain query does not. */
  public boolean hasDecisions() {
    return Files.exists(folder.resolve(STATE).resolve(DECISIONS));
  }

  /** The folder of what can be computed again, and so is safe to delete. */
  public Path cacheFolder() {
    return createFolder(stateFolder().resolve("cache"));
  }

  /** The file and the folder that are the workspace's own, whether or not they exist yet. */
  public List<Path> ownPaths() {
    return List.of(configurationFile(), folder.resolve(STATE));
  }

  /** A source's location, in which a reference that has no value stays as it is written. */
  public String locationAsFarAsKnown(SourceEntry source) {
    Secrets secrets = secrets();
    return Passwords.REFERENCE
        .matcher(source.location())
        .replaceAll(
            reference ->
                Matcher.quoteReplacement(
                    secrets.lookUp(reference.group(1)).orElse(reference.group())));
  }

  /** The source with its references replaced by their values. */
  public SourceDefinition resolve(SourceEntry source) {
    return resolve(source, secrets());
  }

  /** Makes a workspace without sources, unless there is one. */
  public void create() {
    edit(
        () -> {
          if (!exists()) {
            AtomicFiles.write(configurationFile(), "");
          }
        });
  }

  /** Registers a source if {@code check} accepts it; until then nothing is written. */
  public void add(SourceEntry given, Consumer<SourceDefinition> check) {
    requireFree(given.name(), readFile());
    check.accept(resolve(given));
    edit(
        () -> {
          ConfigurationFile file = readFile();
          requireFree(given.name(), file);
          Secrets secrets = secrets();
          String text =
              file.with(
                  new SourceEntry(
                      given.name(),
                      secrets.extract(given.location(), given.name()),
                      given.options()));
          secrets.save();
          AtomicFiles.write(configurationFile(), text);
        });
  }

  /** Unregisters a source and forgets its password. Its repairs and decisions stay. */
  public void remove(String name) {
    SourceEntry source = configuration().source(name);
    edit(
        () -> {
          String text = readFile().without(source.name());
          AtomicFiles.write(configurationFile(), text);
          Secrets secrets = secrets();
          secrets.forget(source.location(), text);
          secrets.save();
        });
  }

  private SourceDefinition resolve(SourceEntry source, Secrets secrets) {
    Map<String, String> options = new LinkedHashMap<>();
    source
        .options()
        .forEach((key, value) -> options.put(key, secrets.resolve(value, source.name())));
    return new SourceDefinition(
        source.name(),
        secrets.resolve(source.location(), source.name()),
        options,
        folder,
        this::cacheFolder,
        exists() ? configuration().settings() : new Settings(Map.of()));
  }

  private static void requireFree(String name, ConfigurationFile file) {
    SourceEntry.objection(name, file.read().sources().keySet())
        .ifPresent(
            objection -> {
              throw new CivilizerException(
                  SqlState.INVALID_ARGUMENT,
                  "Cannot add source " + SourceLocations.shown(name) + ": " + objection);
            });
  }

  /** Runs an edit while no other thread or process does, so that neither's change is lost. */
  void edit(Runnable change) {
    Path lock = stateFolder().resolve("edit.lock");
    synchronized (EDITING) {
      try (FileChannel channel =
          FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        channel.lock();
        change.run();
      } catch (IOException failure) {
        throw CivilizerException.io("lock " + lock, failure);
      }
    }
  }

  private ConfigurationFile readFile() {
    return new ConfigurationFile(configurationFile(), readText());
  }

  private String readText() {
    try {
      return exists() ? new String(Files.readAllBytes(configurationFile()), UTF_8) : "";
    } catch (IOException failure) {
      throw CivilizerException.io("read " + configurationFile(), failure);
    }
  }

  private Path configurationFile() {
    return folder.resolve("civilizer.yaml");
  }

  private Secrets secrets() {
    return new Secrets(folder.resolve(STATE).resolve("secrets.env"));
  }

  /** The folder of all that is not kept in git. Only its owner may enter it. */
  public Path stateFolder() {
    Path state = createFolder(folder).resolve(STATE);
    FilePermissions.createPrivateFolder(state);
    keepStatePrivate();
    Path ignore = state.resolve(".gitignore");
    try {
      if (!Files.exists(ignore)) {
        Files.writeString(ignore, "*\n");
      }
    } catch (IOException failure) {
      throw CivilizerException.io("write " + ignore, failure);
    }
    return state;
  }

  /** The folder holds the sources' values, and a copy or an older version may have left it open. */
  private void keepStatePrivate() {
    Path state = folder.resolve(STATE);
    if (Files.isDirectory(state)) {
      // Whoever cannot look inside would find no repairs, and get answers without them.
      if (!Files.isExecutable(state)) {
        throw new CivilizerException(
            SqlState.IO,
            "Cannot use the workspace in "
                + folder
                + ": its folder "
                + STATE
                + " is for its owner alone. Run as that user, or connect to their `civilizer"
                + " serve`.");
      }
      FilePermissions.restrictToOwner(state);
    }
  }

  private static Path createFolder(Path path) {
    try {
      return Files.isDirectory(path) ? path : Files.createDirectories(path);
    } catch (IOException failure) {
      throw CivilizerException.io("create " + path, failure);
    }
  }
}
