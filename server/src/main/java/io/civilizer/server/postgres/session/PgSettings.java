package io.civilizer.server.postgres.session;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.time.SessionZone;
import io.civilizer.core.type.Values;
import io.civilizer.runtime.catalog.ClientState;
import io.civilizer.runtime.session.DefaultSettings;
import io.civilizer.runtime.session.Session;
import io.civilizer.runtime.session.SessionOptions;
import io.civilizer.server.postgres.types.TextStyle;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A session's settings. As in PostgreSQL, a rollback takes a SET back. */
final class PgSettings {
  /** A client is told of these whenever they change. */
  private static final List<String> REPORTED =
      List.of(
          "application_name",
          "client_encoding",
          "DateStyle",
          "default_transaction_read_only",
          "in_hot_standby",
          "integer_datetimes",
          "IntervalStyle",
          "is_superuser",
          "server_encoding",
          "server_version",
          "session_authorization",
          "standard_conforming_strings",
          "TimeZone");

  /** The pairs of a startup message that are no settings. */
  private static final Set<String> LOGIN = Set.of("user", "database", "options", "replication");

  /** Each savepoint keeps the settings, so these bound a session's memory. */
  private static final int MOST_SETTINGS = 200;

  private static final int MOST_CHARACTERS = 4000;

  /** The values that will outlast the transaction, and those that hold now. */
  record State(
      ImmutableSortedMap<String, String> lasting, ImmutableSortedMap<String, String> present) {}

  private final Session session;
  private final String user;
  private final boolean isReader;
  private final int processId;
  private final ImmutableSortedMap<String, String> initial;
  private final Map<String, String> reported = new HashMap<>();

  /** A query's {@code set_config} changes it from the statement's thread. */
  private volatile State state;

  private State committed;
  private Map<String, String> applied = Map.of();

  PgSettings(Session session, Map<String, String> startup, int processId) {
    this.session = session;
    this.processId = processId;
    SessionOptions options = session.options();
    user = options.user();
    isReader = options.readOnly();
    ImmutableSortedMap<String, String> defaults =
        ImmutableSortedMap.<String, String>orderedBy(String.CASE_INSENSITIVE_ORDER)
            .putAll(DefaultSettings.ALL)
            .putAll(SettingRules.WITHOUT_EFFECT)
            .putAll(options.choices())
            .put("role", "none")
            .put("session_authorization", user)
            .buildOrThrow();
    if (isReader) {
      defaults = with(defaults, "default_" + SettingRules.READ_ONLY, "on");
    }
    state = new State(defaults, with(defaults, "TimeZone", options.zone().name()));
    Map<String, String> asked = new LinkedHashMap<>(switches(startup.getOrDefault("options", "")));
    asked.putAll(
        Maps.filterKeys(startup, name -> !LOGIN.contains(name) && !name.startsWith("_pq_.")));
    asked.forEach((name, value) -> set(name, value, false));
    initial = state.present;
    state = new State(initial, initial);
    committed = state;
    commit();
  }

  /** The name in its own letter case. */
  String known(String typed) {
    String name = typed.equalsIgnoreCase("read_only") ? "default_" + SettingRules.READ_ONLY : typed;
    ImmutableSortedMap<String, String> present = state.present;
    if (!present.containsKey(name)) {
      throw new CivilizerException(
              SqlState.UNKNOWN_OBJECT,
              "Unknown setting " + Values.display(name) + ". SHOW ALL lists the settings.")
          .about(name);
    }
    return requireNonNull(present.ceilingKey(name));
  }

  String get(String name) {
    return requireNonNull(state.present.get(known(name)));
  }

  Map<String, String> all() {
    return state.present;
  }

  void set(String typed, String value, boolean isLocal) {
    String name = typed.contains(".") ? Ascii.toLowerCase(typed) : known(typed);
    if (name.length() + value.length() > MOST_CHARACTERS
        || (!state.present.containsKey(name) && state.present.size() >= MOST_SETTINGS)) {
      throw new CivilizerException(
          SqlState.LIMIT_EXCEEDED,
          "Cannot set "
              + Values.display(name)
              + ": a session has at most "
              + MOST_SETTINGS
              + " settings, of "
              + MOST_CHARACTERS
              + " characters each. Set less.");
    }
    store(name, SettingRules.checked(name, value, user), isLocal);
  }

  void reset(String typed, boolean isLocal) {
    if (typed.contains(".")) {
      set(typed, requireNonNullElse(initial.get(typed), ""), isLocal);
    } else {
      store(known(typed), requireNonNull(initial.get(known(typed))), isLocal);
    }
  }

  /** The transaction keeps its modes. */
  void resetAll() {
    Map<String, String> modes = modes();
    state = new State(initial, initial);
    modes.forEach((name, value) -> store(name, value, true));
  }

  Map<String, String> modes() {
    return Maps.toMap(SettingRules.MODES, this::get);
  }

  State state() {
    return state;
  }

  void restore(State earlier) {
    state = earlier;
  }

  void commit() {
    ImmutableSortedMap<String, String> values = state.lasting;
    for (String mode : SettingRules.MODES) {
      values = with(values, mode, requireNonNull(values.get("default_" + mode)));
    }
    state = new State(values, values);
    committed = state;
  }

  void rollBack() {
    state = committed;
  }

  TextStyle style() {
    return new TextStyle(
        Integer.parseInt(get("extra_float_digits")), get("bytea_output").equals("escape"));
  }

  /** The session, with the options that the settings now ask for. */
  Session session() {
    Map<String, String> present = state.present;
    if (!present.equals(applied)) {
      session.use(
          session
              .options()
              .under(
                  new Live(),
                  SessionZone.named(zoneName()),
                  isReader || get(SettingRules.READ_ONLY).equals("on")));
      applied = present;
    }
    return session;
  }

  Map<String, String> takeChangedStatuses() {
    Map<String, String> changed = new LinkedHashMap<>();
    for (String name : REPORTED) {
      String value = get(name);
      if (!value.equals(reported.put(name, value))) {
        changed.put(name, value);
      }
    }
    return changed;
  }

  /** An offset is shown as {@code <+02>-02}, and is read again from its second half, POSIX's. */
  private String zoneName() {
    return get("TimeZone").replaceFirst("^<.*>", "UTC");
  }

  private void store(String name, String value, boolean isLocal) {
    State before = state;
    state =
        new State(
            isLocal ? before.lasting : with(before.lasting, name, value),
            with(before.present, name, value));
  }

  private static ImmutableSortedMap<String, String> with(
      ImmutableSortedMap<String, String> values, String name, String value) {
    if (value.equals(values.get(name))) {
      return values;
    }
    TreeMap<String, String> changed = new TreeMap<>(values);
    changed.put(name, value);
    return ImmutableSortedMap.copyOfSorted(changed);
  }

  /** Reads {@code -c name=value} and {@code --name=value}, in which a backslash escapes a space. */
  private static Map<String, String> switches(String options) {
    Map<String, String> values = new LinkedHashMap<>();
    for (String word : Splitter.onPattern("(?<!\\\\)\\s+").omitEmptyStrings().split(options)) {
      if (!word.equals("-c")) {
        List<String> pair =
            Splitter.on('=')
                .limit(2)
                .splitToList(word.replaceFirst("^-[-c]", "").replaceAll("\\\\(.)", "$1"));
        if (pair.size() < 2) {
          throw new CivilizerException(
              SqlState.SYNTAX,
              "Cannot read " + Values.display(word) + " in the options. Write -c name=value.");
        }
        values.put(pair.get(0).replace('-', '_'), pair.get(1));
      }
    }
    return values;
  }

  /** What a query sees, and changes. */
  private final class Live implements ClientState {
    @Override
    public Map<String, String> settings() {
      return state.present;
    }

    @Override
    public void set(String setting, String value, boolean isLocal) {
      PgSettings.this.set(setting, value, isLocal);
    }

    @Override
    public long processId() {
      return processId;
    }
  }
}
