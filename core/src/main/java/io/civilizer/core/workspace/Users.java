package io.civilizer.core.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** The people who may use a workspace's server. The file has a line for each, and no password. */
public final class Users {
  private static final String ALGORITHM = "PBKDF2WithHmacSHA256";

  /** What OWASP advises for this algorithm. */
  private static final int ITERATIONS = 600_000;

  private static final int SHORTEST_PASSWORD = 8;
  private static final String NAME = "[\\p{L}\\p{N}_.@-]{1,100}";
  private static final Pattern LINE =
      Pattern.compile(
          "("
              + NAME
              + "):(read_only|read_write):pbkdf2-sha256:([1-9]\\d{0,7}):((?:\\p{XDigit}{2})+):(\\p{XDigit}{64})"
              // Each further field is optional, and begins with its name.
              + "(?::sources=(?<sources>[^:]*))?"
              + "(?::scram-sha256=(?<scram>"
              + ScramVerifier.PATTERN
              + "))?");

  /** Has no password, and takes as long to refuse one as a real user does. */
  public static final User NOBODY =
      new User("", true, Rights.only(List.of()), ITERATIONS, "00", "", Optional.empty());

  private final Workspace workspace;

  /** {@code scram} is for PostgreSQL's protocol, and empty for a user from before we spoke it. */
  public record User(
      String name,
      boolean isReadOnly,
      Rights rights,
      int iterations,
      String salt,
      String hash,
      Optional<ScramVerifier> scram) {
    public boolean has(String password) {
      return MessageDigest.isEqual(
          derive(password, salt, iterations).getBytes(UTF_8), hash.getBytes(UTF_8));
    }

    @Override
    public String toString() {
      return name;
    }

    private String line() {
      return String.join(
              ":",
              name,
              isReadOnly ? "read_only" : "read_write",
              "pbkdf2-sha256",
              String.valueOf(iterations),
              salt,
              hash)
          + rights.sources().map(names -> ":sources=" + String.join(",", names)).orElse("")
          + scram.map(verifier -> ":scram-sha256=" + verifier.text()).orElse("")
          + "\n";
    }
  }

  public Users(Workspace workspace) {
    this.workspace = workspace;
  }

  /** By name, as the file has them now. */
  public Map<String, User> all() {
    Map<String, User> users = new TreeMap<>();
    try {
      for (String line : Files.notExists(file()) ? List.<String>of() : Files.readAllLines(file())) {
        Matcher user = LINE.matcher(line);
        if (user.matches()) {
          users.put(
              user.group(1),
              new User(
                  user.group(1),
                  user.group(2).equals("read_only"),
                  rights(user.group("sources")),
                  Integer.parseInt(user.group(3)),
                  user.group(4),
                  user.group(5),
                  Optional.ofNullable(user.group("scram")).map(ScramVerifier::parse)));
        } else if (!line.isBlank()) {
          throw new CivilizerException(
              SqlState.CONFIGURATION,
              "Cannot read "
                  + file()
                  + ": the line after "
                  + Text.count(users.size(), "user")
                  + " is damaged. Delete it, and add that user again.");
        }
      }
    } catch (IOException failure) {
      throw CivilizerException.io("read " + file(), failure);
    }
    return users;
  }

  /** Adds the user, or replaces the one of that name, whose rights stay. */
  public void put(String name, String password, boolean isReadOnly) {
    put(name, password, isReadOnly, Optional.empty());
  }

  /** Without {@code rights}, a user keeps those they had, and a new one reads every source. */
  public void put(String name, String password, boolean isReadOnly, Optional<Rights> rights) {
    if (!name.matches(NAME) || password.length() < SHORTEST_PASSWORD) {
      throw new CivilizerException(
          SqlState.INVALID_ARGUMENT,
          name.matches(NAME)
              ? "Cannot add user "
                  + name
                  + ": the password is too short. Give at least "
                  + SHORTEST_PASSWORD
                  + " characters."
              : "Cannot add the user: a name has only letters, digits and _.@-. Choose another.");
    }
    workspace.configuration();
    String salt = randomHex();
    String hash = derive(password, salt, ITERATIONS);
    ScramVerifier scram = ScramVerifier.of(password, name, secret());
    change(
        users -> {
          Rights before = Optional.ofNullable(users.get(name)).map(User::rights).orElse(Rights.ALL);
          users.put(
              name,
              new User(
                  name,
                  isReadOnly,
                  rights.orElse(before),
                  ITERATIONS,
                  salt,
                  hash,
                  Optional.of(scram)));
        });
  }

  /** For a name that has no verifier: it accepts nothing, and looks as that name's own would. */
  public ScramVerifier decoy(String name) {
    return ScramVerifier.decoy(name, secret());
  }

  public void remove(String name) {
    change(
        users -> {
          if (users.remove(name) == null) {
            throw new CivilizerException(
                SqlState.UNKNOWN_OBJECT,
                "Unknown user " + name + ". `civilizer user list` names the users.");
          }
        });
  }

  private void change(Consumer<Map<String, User>> change) {
    workspace.configuration();
    workspace.edit(
        () -> {
          Map<String, User> users = all();
          change.accept(users);
          AtomicFiles.writePrivate(
              file(), users.values().stream().map(User::line).collect(joining()));
        });
  }

  /** What the salts of SCRAM come from. It outlasts a restart, and every change of the users. */
  private byte[] secret() {
    Path key = file().resolveSibling("users.key");
    if (!hasContent(key)) {
      workspace.edit(
          () -> {
            if (!hasContent(key)) {
              AtomicFiles.writePrivate(key, randomHex());
            }
          });
    }
    try {
      return Files.readAllBytes(key);
    } catch (IOException failure) {
      throw CivilizerException.io("read " + key, failure);
    }
  }

  private static boolean hasContent(Path file) {
    return file.toFile().length() > 0;
  }

  private static String randomHex() {
    byte[] random = new byte[16];
    new SecureRandom().nextBytes(random);
    return HexFormat.of().formatHex(random);
  }

  private static Rights rights(@Nullable String field) {
    return field == null
        ? Rights.ALL
        : Rights.only(Splitter.on(',').omitEmptyStrings().splitToList(field));
  }

  private Path file() {
    return workspace.stateFolder().resolve("users");
  }

  static String derive(String password, String salt, int iterations) {
    try {
      return HexFormat.of()
          .formatHex(
              SecretKeyFactory.getInstance(ALGORITHM)
                  .generateSecret(
                      new PBEKeySpec(
                          password.toCharArray(), HexFormat.of().parseHex(salt), iterations, 256))
                  .getEncoded());
    } catch (GeneralSecurityException failure) {
      throw CivilizerException.of(failure);
    }
  }
}
