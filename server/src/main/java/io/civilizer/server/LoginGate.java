package io.civilizer.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.workspace.Users;
import io.civilizer.core.workspace.Workspace;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Checks names and passwords. Once a server has had users, nobody else gets in. */
public final class LoginGate {
  private static final String ROOT = "0";

  private final Users users;
  private final HashFunction fingerprint = Hashing.hmacSha256(new SecureRandom().generateSeed(32));

  /** A password is slow to check on purpose, and comes with every request. */
  private final Map<Users.User, HashCode> verified = new ConcurrentHashMap<>();

  /** So that guesses cannot take every core. */
  private final Object checking = new Object();

  private volatile boolean needsLogin;

  LoginGate(Workspace workspace) {
    users = new Users(workspace);
    needsLogin = !users.all().isEmpty();
  }

  /** True from the moment that the workspace has a user, also if all are removed later. */
  public boolean needsLogin() {
    if (!needsLogin && !users.all().isEmpty()) {
      needsLogin = true;
    }
    return needsLogin;
  }

  /** The user who has that name and password. */
  public Users.User verify(String name, String password) {
    Map<String, Users.User> known = users.all();
    Users.User user = known.getOrDefault(name, Users.NOBODY);
    HashCode given = fingerprint.hashString(password, UTF_8);
    if (!given.equals(verified.get(user))) {
      synchronized (checking) {
        if (!given.equals(verified.get(user)) && (password.isEmpty() || !user.has(password))) {
          throw new CivilizerException(
              SqlState.LOGIN_REFUSED,
              "The server refuses the user or the password. Give both as the properties user and"
                  + " password.");
        }
        verified.keySet().retainAll(known.values());
        verified.put(user, given);
      }
    }
    return user;
  }

  /**
   * The user whose SCRAM verifier a client of that name must meet. For a name without one it is
   * nobody, with a verifier that looks real and accepts nothing.
   */
  public Users.User claimedBy(String name) {
    Users.User nobody = Users.NOBODY;
    Users.User decoy =
        new Users.User(
            nobody.name(),
            true,
            nobody.rights(),
            nobody.iterations(),
            nobody.salt(),
            nobody.hash(),
            Optional.of(users.decoy(name)));
    return Optional.ofNullable(users.all().get(name))
        .filter(user -> user.scram().isPresent())
        .orElse(decoy);
  }

  /** For a connection that logs in only once: fails if that login would no longer be the same. */
  public void requireUnchanged(Optional<Users.User> login) {
    if (login.isEmpty() ? needsLogin() : !login.get().equals(users.all().get(login.get().name()))) {
      throw new CivilizerException(
          SqlState.LOGIN_REFUSED,
          "The server's users have changed since this connection was opened. Log in again.");
    }
  }

  /**
   * Without users the server would hand anyone on the machine what only its owner can read. The
   * arguments are the system's user ids.
   */
  public static void requireOwner(String owner, Optional<String> client) {
    if (client.filter(id -> id.equals(owner) || id.equals(ROOT)).isEmpty()) {
      throw new CivilizerException(
          SqlState.LOGIN_REFUSED,
          "The server has no users, and so serves only the programs of the account that runs it."
              + " Have that account run `civilizer user add NAME`, and log in.");
    }
  }
}
