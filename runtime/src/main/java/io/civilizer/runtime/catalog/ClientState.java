package io.civilizer.runtime.catalog;

import java.util.Map;

/** What a query can learn of its own connection, and change. */
public interface ClientState {
  /** PostgreSQL's settings as they are now, by name in any letter case. */
  Map<String, String> settings();

  /** As {@code SET}, or {@code SET LOCAL}. */
  void set(String setting, String value, boolean isLocal);

  /** What {@code pg_backend_pid} gives. */
  long processId();
}
