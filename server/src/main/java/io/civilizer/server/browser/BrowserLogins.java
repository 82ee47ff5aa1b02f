package io.civilizer.server.browser;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.workspace.Users;
import io.civilizer.server.LoginGate;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives a browser a token for a password or a key. The page sends it in a header. A cookie would go
 * to every port of the host, and with other pages' requests.
 */
public final class BrowserLogins {
  private static final SecureRandom RANDOM = new SecureRandom();

  private final LoginGate gate;
  private final boolean isOwners;

  /** The owner's keys, each with whether it may be used again. */
  private final Map<String, Boolean> keys = new ConcurrentHashMap<>();

  private final Cache<String, Visitor> visitors =
      CacheBuilder.newBuilder().expireAfterAccess(Duration.ofHours(12)).maximumSize(10_000).build();

  private BrowserLogins(LoginGate gate, boolean isOwners) {
    this.gate = gate;
    this.isOwners = isOwners;
  }

  /** Admits whom the server's other protocols admit. */
  public static BrowserLogins ofTeam(LoginGate gate) {
    return new BrowserLogins(gate, false);
  }

  /** Admits only by a {@link #key}. */
  public static BrowserLogins ofOwner(LoginGate gate) {
    return new BrowserLogins(gate, true);
  }

  /** A secret for a link that logs the owner in. */
  public String key(boolean isLasting) {
    String key = secret();
    keys.put(key, isLasting);
    return key;
  }

  static String secret() {
    byte[] bytes = new byte[24];
    RANDOM.nextBytes(bytes);
    return Base64.getUrlEncoder().encodeToString(bytes);
  }

  /** What a login takes: {@code password}, {@code key} or {@code none}. */
  String method() {
    return isOwners ? "key" : needsPassword() ? "password" : "none";
  }

  boolean needsPassword() {
    return !isOwners && gate.needsLogin();
  }

  /** Returns the token. */
  String logIn(JsonNode request, Runnable requireOwner) {
    Visitor visitor;
    if (needsPassword()) {
      visitor = verified(request.path("user").asText(), request.path("password").asText());
    } else {
      String key = request.path("key").asText();
      if (isOwners && !keys.containsKey(key)) {
        throw new CivilizerException(
            SqlState.LOGIN_REFUSED,
            "This link does not open the workbench. Use the one that `civilizer ui` has printed.");
      }
      requireOwner.run();
      keys.remove(key, false);
      visitor = new Visitor(System.getProperty("user.name"), Optional.empty(), isOwners);
    }
    String token = secret();
    visitors.put(token, visitor);
    return token;
  }

  Visitor visitor(String token) {
    Visitor visitor = visitors.getIfPresent(token);
    if (visitor == null) {
      throw new CivilizerException(SqlState.LOGIN_REFUSED, "You are not logged in. Log in.");
    }
    if (!visitor.isOwner()) {
      gate.requireUnchanged(visitor.login());
    }
    return visitor;
  }

  void logOut(String token) {
    visitors.invalidate(token);
  }

  private Visitor verified(String name, String password) {
    try {
      Users.User user = gate.verify(name, password);
      return new Visitor(user.name(), Optional.of(user), false);
    } catch (CivilizerException refused) {
      // The gate's own words are for JDBC's clients.
      throw refused.state() == SqlState.LOGIN_REFUSED
          ? new CivilizerException(refused.state(), "The name or the password is wrong.", refused)
          : refused;
    }
  }
}
