package io.civilizer.runtime.session;

import com.google.common.collect.ImmutableSortedMap;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.runtime.catalog.ClientState;
import java.util.Map;

/** PostgreSQL's settings as they hold for a connection that has set none. */
public final class DefaultSettings {
  /** By name, in any letter case. */
  public static final ImmutableSortedMap<String, String> ALL =
      ImmutableSortedMap.<String, String>orderedBy(String.CASE_INSENSITIVE_ORDER)
          .put("application_name", "")
          .put("block_size", "8192")
          .put("bytea_output", "hex")
          .put("client_encoding", "UTF8")
          .put("client_min_messages", "notice")
          .put("DateStyle", "ISO, MDY")
          .put("default_transaction_deferrable", "off")
          .put("default_transaction_isolation", "read committed")
          .put("default_transaction_read_only", "off")
          .put("extra_float_digits", "1")
          .put("in_hot_standby", "off")
          .put("integer_datetimes", "on")
          .put("IntervalStyle", "postgres")
          .put("is_superuser", "off")
          .put("default_table_access_method", "heap")
          .put("lc_collate", "C")
          .put("lc_ctype", "C.UTF-8")
          .put("max_identifier_length", "63")
          .put("max_index_keys", "32")
          .put("search_path", "\"$user\", public")
          .put("server_encoding", "UTF8")
          .put("server_version", "15.0")
          .put("server_version_num", "150000")
          .put("standard_conforming_strings", "on")
          .put("statement_timeout", "0")
          .put("TimeZone", "UTC")
          .put("transaction_deferrable", "off")
          .put("transaction_isolation", "read committed")
          .put("transaction_read_only", "off")
          .buildOrThrow();

  /** A connection that is not over PostgreSQL's protocol keeps them. */
  static final ClientState FIXED =
      new ClientState() {
        @Override
        public Map<String, String> settings() {
          return ALL;
        }

        @Override
        public void set(String setting, String value, boolean isLocal) {
          throw new CivilizerException(
              SqlState.UNSUPPORTED,
              "Cannot set "
                  + setting
                  + " with set_config over JDBC. Use the connection's properties, or SET TIME"
                  + " ZONE.");
        }

        @Override
        public long processId() {
          return ProcessHandle.current().pid();
        }
      };

  private DefaultSettings() {}
}
