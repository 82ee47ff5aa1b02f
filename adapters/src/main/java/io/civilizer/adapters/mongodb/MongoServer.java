package io.civilizer.adapters.mongodb;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoCommandException;
import com.mongodb.MongoException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoSocketException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.source.SourceDefinition;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The connection to one database, and the meaning of its failures. */
final class MongoServer implements AutoCloseable {
  /** The driver keeps trying a dead server for this long, unless the URL says otherwise. */
  private static final int SELECTION_SECONDS = 5;

  private static final int UNAUTHORIZED = 13;

  private final String source;
  private final ConnectionString url;
  private final String database;
  private @Nullable MongoClient client;

  MongoServer(SourceDefinition definition) {
    source = definition.name();
    try {
      url = new ConnectionString(definition.location());
    } catch (IllegalArgumentException | MongoException malformed) {
      // The driver's message may quote the password.
      throw definition.invalid(
          "its location is not a valid URL. Write mongodb://user:password@host:port/database.");
    }
    String named = url.getDatabase();
    if (named == null) {
      throw definition.invalid(
          "its location names no database. Write mongodb://host:port/database.");
    }
    database = named;
  }

  /** Runs work on the database; {@code what} is what it reads. */
  <T> T read(String what, Function<MongoDatabase, T> work) {
    try {
      return work.apply(client().getDatabase(database));
    } catch (MongoException failure) {
      throw explain(what, failure);
    }
  }

  CivilizerException explain(String what, MongoException failure) {
    String at =
        "source "
            + source
            + " (MongoDB at "
            + String.join(",", url.getHosts())
            + "/"
            + database
            + "): ";
    if (failure instanceof MongoSecurityException || failure.getCode() == UNAUTHORIZED) {
      return new CivilizerException(
          SqlState.LOGIN_REFUSED,
          "Cannot log in to "
              + at
              + "authentication failed. Check the user name and the password; a user of the admin"
              + " database needs ?authSource=admin.",
          failure);
    }
    if (failure instanceof MongoTimeoutException || failure instanceof MongoSocketException) {
      return new CivilizerException(
          SqlState.UNREACHABLE,
          "Cannot reach "
              + at
              + "the server does not answer. Check the host and the port, and that the server is"
              + " running.",
          failure);
    }
    return new CivilizerException(
        SqlState.BAD_DATA,
        "Cannot read "
            + what
            + " from "
            + at
            + (failure instanceof MongoCommandException command
                ? command.getErrorMessage()
                : CivilizerException.firstLine(failure))
            + ".",
        failure);
  }

  @Override
  public synchronized void close() {
    if (client != null) {
      client.close();
    }
  }

  private synchronized MongoClient client() {
    if (client == null) {
      client =
          MongoClients.create(
              MongoClientSettings.builder()
                  .applicationName("civilizer")
                  .applyToClusterSettings(
                      cluster ->
                          cluster.serverSelectionTimeout(SELECTION_SECONDS, TimeUnit.SECONDS))
                  .applyConnectionString(url)
                  .build());
    }
    return client;
  }
}
