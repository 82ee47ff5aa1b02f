package io.civilizer.core.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import java.net.IDN;
import java.security.MessageDigest;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/**
 * What a server keeps to check a password by SCRAM-SHA-256 (RFC 5802 and 7677). It is not enough to
 * log in with. The salt and the keys are in hexadecimal.
 */
public record ScramVerifier(int iterations, String salt, String storedKey, String serverKey) {
  /** As {@link #text} writes it. */
  static final String PATTERN = "[1-9]\\d{0,7},(?:\\p{XDigit}{2})+,\\p{XDigit}{64},\\p{XDigit}{64}";

  /** The most that pgjdbc and node's pg accept, unless their scramMaxIterations is raised. */
  private static final int ITERATIONS = 100_000;

  private static final int SALT_BYTES = 16;
  private static final HexFormat HEX = HexFormat.of();

  /** Tables C.1.2 and B.1 of RFC 3454. */
  private static final String SPACES = "[\\u00A0\\u1680\\u2000-\\u200B\\u202F\\u205F\\u3000]";

  private static final String INVISIBLE =
      "[\\u00AD\\u034F\\u1806\\u180B-\\u180D\\u200C\\u200D\\u2060\\uFE00-\\uFE0F\\uFEFF]";

  /** With the salt that the {@link #decoy} of that name has, since any client is told it. */
  static ScramVerifier of(String password, String name, byte[] secret) {
    return of(password, salt(name, secret), ITERATIONS);
  }

  public static ScramVerifier of(String password, byte[] salt, int iterations) {
    byte[] salted = HEX.parseHex(Users.derive(prepared(password), HEX.formatHex(salt), iterations));
    return new ScramVerifier(
        iterations,
        HEX.formatHex(salt),
        Hashing.sha256().hashBytes(hmac(salted, "Client Key")).toString(),
        HEX.formatHex(hmac(salted, "Server Key")));
  }

  /** One that no password meets. */
  static ScramVerifier decoy(String name, byte[] secret) {
    String key = "00".repeat(32);
    return new ScramVerifier(ITERATIONS, HEX.formatHex(salt(name, secret)), key, key);
  }

  private static byte[] salt(String name, byte[] secret) {
    return Arrays.copyOf(hmac(secret, name), SALT_BYTES);
  }

  static ScramVerifier parse(String text) {
    List<String> parts = Splitter.on(',').splitToList(text);
    return new ScramVerifier(
        Integer.parseInt(parts.get(0)), parts.get(1), parts.get(2), parts.get(3));
  }

  /** Whether the client's proof for that exchange shows that it has the password. */
  public boolean accepts(String exchange, byte[] proof) {
    byte[] stored = HEX.parseHex(storedKey);
    byte[] clientKey = hmac(stored, exchange);
    if (proof.length != clientKey.length) {
      return false;
    }
    for (int index = 0; index < proof.length; index++) {
      clientKey[index] ^= proof[index];
    }
    return MessageDigest.isEqual(Hashing.sha256().hashBytes(clientKey).asBytes(), stored);
  }

  /** The server's own proof. */
  public byte[] sign(String exchange) {
    return hmac(HEX.parseHex(serverKey), exchange);
  }

  String text() {
    return String.join(",", String.valueOf(iterations), salt, storedKey, serverKey);
  }

  @Override
  public String toString() {
    return "SCRAM-SHA-256";
  }

  private static byte[] hmac(byte[] key, String text) {
    return Hashing.hmacSha256(key).hashString(text, UTF_8).asBytes();
  }

  /** SASLprep (RFC 4013). As in PostgreSQL, a password that it forbids is taken as it is. */
  private static String prepared(String password) {
    String mapped = password.replaceAll(SPACES, " ").replaceAll(INVISIBLE, "");
    return (!mapped.isEmpty()
            && mapped.codePoints().allMatch(ScramVerifier::isAllowed)
            && hasOneDirection(mapped))
        ? Normalizer.normalize(mapped, Normalizer.Form.NFKC)
        : password;
  }

  /**
   * Beyond ASCII, a host's name forbids the same characters, and the JDK has the tables for that.
   */
  private static boolean isAllowed(int character) {
    if (character < 0x80) {
      return !Character.isISOControl(character);
    }
    // Between two letters of its own direction, no character breaks a rule for a whole label.
    String letter = isRightToLeft(character) ? "\u05D0" : "a";
    try {
      return !IDN.toASCII(letter + Character.toString(character) + letter).isEmpty();
    } catch (IllegalArgumentException forbidden) {
      return false;
    }
  }

  private static boolean hasOneDirection(String text) {
    return text.codePoints().noneMatch(ScramVerifier::isRightToLeft)
        || (isRightToLeft(text.codePointAt(0))
            && isRightToLeft(text.codePointBefore(text.length()))
            && text.codePoints()
                .noneMatch(
                    each ->
                        Character.getDirectionality(each)
                            == Character.DIRECTIONALITY_LEFT_TO_RIGHT));
  }

  private static boolean isRightToLeft(int character) {
    byte direction = Character.getDirectionality(character);
    return direction == Character.DIRECTIONALITY_RIGHT_TO_LEFT
        || direction == Character.DIRECTIONALITY_RIGHT_TO_LEFT_ARABIC;
  }
}
