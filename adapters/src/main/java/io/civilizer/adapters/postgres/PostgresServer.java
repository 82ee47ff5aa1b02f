package io.civilizer.adapters.postgres;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.source.SourceDefinition;
import io.civilizer.core.type.Quotients;
import io.civilizer.core.workspace.Passwords;
import io.civilizer.core.workspace.SourceLocations;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pooled connections to one database, and the meaning of their failures. Nothing is set that
 * outlives a transaction: behind a pooler such as PgBouncer, the next one on the same server
 * connection is another application's.
 */
final class PostgresServer implements AutoCloseable {
  private static final long DROP_AFTER_MILLIS = 300;

  private static final Pattern LOCATION =
      Pattern.compile(
          "(?is)(?:jdbc:)?postgres(?:ql)?://(?:([^:/?]*)(?::([^@]*))?@)?([-\\w.:,\\[\\]]*)(?:/([^?@]*))?(?:\\?(.*))?");

  private static final Pattern WORD_FOR_PORT = Pattern.compile(":(?!\\d+(?:,|$)|[^\\[]*])");

  /**
   * The option for the most connections. A query holds one for each fragment that it is reading.
   */
  static final String POOL_SIZE = "pool_size";

  private static final long DEFAULT_POOL_SIZE = 20;

  private static final int CONNECT_SECONDS = 10;

  /**
   * Makes a transaction read-only, and the text of its values independent of the JVM's zone and of
   * the server's rounding of floats. It also lifts the idle timeout, since a reader may be slow to
   * consume rows that the server has already sent.
   */
  static final String PROLOGUE =
      "SET TRANSACTION READ ONLY; SET LOCAL TIME ZONE 'UTC'; SET LOCAL extra_float_digits = 3;"
          + " SET LOCAL idle_in_transaction_session_timeout = 0";

  private final String source;
  private final String location;
  private final String address;
  private final HikariConfig config = new HikariConfig();
  private @Nullable HikariDataSource pool;

  PostgresServer(SourceDefinition definition) {
    source = definition.name();
    location = definition.location();
    Matcher url = LOCATION.matcher(location);
    if (!url.matches()) {
      throw definition.invalid(
          "its location is not a valid URL. Write postgresql://user:password@host:port/database.");
    }
    address =
        (url.group(3).isEmpty() ? "localhost" : url.group(3))
            + "/"
            + requireNonNullElse(url.group(4), "");
    Properties properties = new Properties();
    properties.setProperty("ApplicationName", "civilizer");
    properties.setProperty("connectTimeout", String.valueOf(CONNECT_SECONDS));
    properties.setProperty("loginTimeout", String.valueOf(CONNECT_SECONDS));
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("socketTimeout", String.valueOf(definition.readSeconds()));
    properties.setProperty("cancelSignalTimeout", "1");
    // Use no named prepared statements: they belong to the session, which a pooler shares.
    properties.setProperty("prepareThreshold", "0");
    Optional.ofNullable(url.group(1))
        .ifPresent(user -> properties.setProperty("user", Passwords.decode(user)));
    Optional.ofNullable(url.group(2))
        .ifPresent(password -> properties.setProperty("password", Passwords.decode(password)));
    for (String parameter :
        Splitter.on('&').omitEmptyStrings().split(requireNonNullElse(url.group(5), ""))) {
      List<String> pair = Splitter.on('=').limit(2).splitToList(parameter);
      properties.setProperty(pair.get(0), pair.size() > 1 ? Passwords.decode(pair.get(1)) : "true");
    }
    config.setDriverClassName(org.postgresql.Driver.class.getName());
    config.setJdbcUrl("jdbc:postgresql://" + address);
    // Reject a port that is no number before the driver logs it: in a URL without a host, it is the
    // password.
    if (WORD_FOR_PORT.matcher(url.group(3)).find()
        || org.postgresql.Driver.parseURL(config.getJdbcUrl(), null) == null) {
      throw definition.invalid(
          "its host, port or database is malformed. Write"
              + " postgresql://user:password@host:port/database.");
    }
    config.setDataSourceProperties(properties);
    config.setPoolName("civilizer-" + source);
    config.setMaximumPoolSize(
        (int) Math.max(1, definition.wholeOption(POOL_SIZE, DEFAULT_POOL_SIZE)));
    config.setMinimumIdle(0);
    config.setConnectionTimeout(Duration.ofSeconds(CONNECT_SECONDS).toMillis());
  }

  String url() {
    return config.getJdbcUrl();
  }

  /** The connection properties, which include the password. */
  Map<String, String> properties() {
    return Maps.fromProperties(config.getDataSourceProperties());
  }

  /** Whether two connections may reach different servers, of which one may lag behind. */
  boolean hasSeveralServers() {
    return url().matches("jdbc:postgresql://[^/]*,.*")
        && !properties().getOrDefault("targetServerType", "any").matches("primary|master");
  }

  /** A connection in a read-only transaction, which closing it rolls back. */
  Connection begin() throws SQLException {
    Connection connection = borrow();
    try (Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute(PROLOGUE);
      return connection;
    } catch (SQLException failure) {
      try (connection) {
        throw failure;
      }
    }
  }

  private Connection borrow() throws SQLException {
    HikariDataSource connections = pool();
    try {
      return connections.getConnection();
    } catch (SQLTransientConnectionException waited) {
      if (connections.getHikariPoolMXBean().getActiveConnections() < config.getMaximumPoolSize()) {
        throw waited;
      }
      throw new CivilizerException(
          SqlState.LIMIT_EXCEEDED,
          "Cannot read from source "
              + source
              + ": all "
              + config.getMaximumPoolSize()
              + " of its connections are in use. Close the results that are still open, or raise"
              + " the source's option "
              + POOL_SIZE
              + ".",
          waited);
    }
  }

  /** Calls to the driver. */
  interface Work<T> {
    T run(Connection connection) throws SQLException;
  }

  /** Does work that a cancel stops in the server; {@code what} is what it reads. */
  <T> T read(String what, Cancellation cancellation, Work<T> work) {
    return read(what, true, cancellation, work);
  }

  /** The same in one round trip, for a query of the catalog that no setting bears on. */
  <T> T readCatalog(String what, Cancellation cancellation, Work<T> work) {
    return read(what, false, cancellation, work);
  }

  private <T> T read(String what, boolean begins, Cancellation cancellation, Work<T> work) {
    try (Connection connection = begins ? begin() : borrow()) {
      org.postgresql.PGConnection session = connection.unwrap(org.postgresql.PGConnection.class);
      Runnable unregister = cancellation.onCancel(() -> abandon(connection, session));
      try {
        return work.run(connection);
      } finally {
        unregister.run();
      }
    } catch (SQLException failure) {
      cancellation.check();
      throw explain(what, failure);
    }
  }

  /**
   * Stops a connection's query and drops the connection, without waiting for a server that may be
   * frozen.
   */
  void abandon(Connection connection, org.postgresql.PGConnection session) {
    Runnable drop =
        () -> {
          try {
            ((Connection) session).abort(Runnable::run);
          } catch (SQLException lostAlready) {
            // There is nothing left to drop.
          }
        };
    // A cancel request to a frozen server blocks for ten seconds, so drop the connection after a
    // short delay regardless.
    CompletableFuture.delayedExecutor(DROP_AFTER_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
        .execute(drop);
    try {
      session.cancelQuery();
    } catch (SQLException lostAlready) {
      // There is nothing left to stop.
    } finally {
      drop.run();
    }
    pool().evictConnection(connection);
    try {
      connection.close();
    } catch (SQLException lostAlready) {
      // The pool has let go of it.
    }
  }

  /** {@code what} is what was being read. */
  CivilizerException explain(String what, Exception failure) {
    Throwable cause =
        Lists.reverse(Throwables.getCausalChain(failure)).stream()
            .filter(SQLException.class::isInstance)
            .findFirst()
            .orElse(failure);
    String state =
        cause instanceof SQLException sql ? requireNonNullElse(sql.getSQLState(), "08") : "08";
    String reason =
        SourceLocations.scrub(CivilizerException.firstLine(cause), location)
            .replaceFirst("^(FATAL|ERROR): ", "")
            .replaceFirst("\\. Check that .*", "");
    String at =
        "source " + source + " (PostgreSQL at " + SourceLocations.scrub(address, location) + "): ";
    if (state.equals(SqlState.INVALID_TEXT.code())
        && reason.contains(PostgresQuotients.TOO_SMALL)) {
      return Quotients.tooSmall();
    }
    if (state.startsWith("28") || state.equals("08004")) {
      return new CivilizerException(
          SqlState.LOGIN_REFUSED,
          "Cannot log in to " + at + reason + ". Check the user name and the password.",
          failure);
    }
    if (Throwables.getRootCause(failure) instanceof SocketTimeoutException) {
      return new CivilizerException(
              SqlState.CONNECTION_LOST,
              "Cannot read "
                  + what
                  + " from "
                  + at
                  + "the server has stopped answering. If it is only slow, raise the source's"
                  + " option "
                  + SourceDefinition.READ_TIMEOUT
                  + ".",
              failure)
          .about(what);
    }
    if (state.startsWith("08") || state.startsWith("57P") || state.startsWith("3D")) {
      String why =
          Throwables.getRootCause(failure) instanceof UnknownHostException
              ? "the host is unknown"
              : reason;
      return new CivilizerException(
          SqlState.UNREACHABLE,
          "Cannot reach "
              + at
              + why
              + ". Check the host, the port and the database, and that the server is running.",
          failure);
    }
    return new CivilizerException(
            Stream.of(SqlState.values())
                .filter(ours -> state.startsWith("2") && ours.code().equals(state))
                .findFirst()
                .orElse(SqlState.BAD_DATA),
            "Cannot read " + what + " from " + at + reason + ".",
            failure)
        .about(what);
  }

  @Override
  public synchronized void close() {
    if (pool != null) {
      pool.close();
    }
  }

  private synchronized HikariDataSource pool() {
    if (pool == null) {
      try {
        pool = new HikariDataSource(config);
      } catch (RuntimeException failure) {
        throw explain("anything", failure);
      }
    }
    return pool;
  }
}
