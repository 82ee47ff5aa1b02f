package io.civilizer.core.type;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cell values and their one text form. A value is a Boolean, Short, Integer, Long, BigDecimal,
 * Float, Double, String, byte[], LocalDate, LocalTime, LocalDateTime, OffsetDateTime, Interval, or
 * a List of these.
 */
public final class Values {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT);
  private static final Pattern FLOATING =
      Pattern.compile("[-+]?((\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?|Infinity)|NaN");

  /** As in PostgreSQL, a hyphen may follow any four digits, and braces may stand around all. */
  public static final String UUID_SPELLING =
      "([0-9a-fA-F]{4}-?){7}[0-9a-fA-F]{4}|\\{([0-9a-fA-F]{4}-?){7}[0-9a-fA-F]{4}\\}";

  private static final Pattern UUID_PATTERN = Pattern.compile(UUID_SPELLING);
  private static final Map<String, Boolean> BOOLEANS = Map.of("true", true, "false", false);

  private Values() {}

  /** The text of a value, which {@link #parse} reads back as the same value. */
  public static String text(Object value) {
    if (value instanceof String || value instanceof Long) {
      // Most values are, and a test for an interface is slow when threads share it.
      return value.toString();
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof Double || value instanceof Float) {
      return floatingText((Number) value);
    } else if (value instanceof LocalDateTime timestamp) {
      return TIMESTAMP.format(timestamp);
    } else if (value instanceof LocalTime time) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } else if (value instanceof Duration length) {
      return Interval.of(length).toString();
    } else if (value instanceof OffsetDateTime instant) {
      return TIMESTAMP.format(instant) + Instants.text(instant.getOffset());
    } else if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof List<?>) {
      return json(value);
    }
    return value.toString();
  }

  /** The text for a client. As in PostgreSQL, the year before 1 is 1 BC, and no year has a sign. */
  public static String shown(Object value) {
    String text = text(value);
    if (!(value instanceof LocalDate
        || value instanceof LocalDateTime
        || value instanceof OffsetDateTime)) {
      return text;
    }
    int year = ((TemporalAccessor) value).get(ChronoField.YEAR);
    return year > 0 && year <= Instants.LAST.getYear()
        ? text
        : Strings.padStart(String.valueOf(year > 0 ? year : 1 - year), 4, '0')
            + text.substring(text.indexOf('-', 1))
            + (year > 0 ? "" : " BC");
  }

  public static @Nullable String textOrNull(@Nullable Object value) {
    return value == null ? null : text(value);
  }

  /** A value for a message: text in single quotes, cut if it is long. */
  public static String display(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    String text = text(value);
    String cut = text.length() > 60 ? text.substring(0, 57) + "..." : text;
    return value instanceof String ? "'" + cut + "'" : cut;
  }

  /** The value, or a map or list of values, as JSON with every digit of its numbers. */
  public static String json(@Nullable Object value) {
    if (value instanceof List<?> list) {
      StringJoiner items = new StringJoiner(",", "[", "]");
      list.forEach(item -> items.add(json(item)));
      return items.toString();
    } else if (value instanceof Map<?, ?> map) {
      StringJoiner members = new StringJoiner(",", "{", "}");
      map.forEach((name, member) -> members.add(json(name) + ":" + json(member)));
      return members.toString();
    } else if (value == null || value instanceof Boolean) {
      return String.valueOf(value);
    } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return text(value);
    }
    StringBuilder quoted = new StringBuilder().append('"');
    JsonStringEncoder.getInstance().quoteAsString(text(value), quoted);
    return quoted.append('"').toString();
  }

  /** The value of that type which the text spells, or null if it would not fit without loss. */
  public static @Nullable Object parse(String text, ColumnType type) {
    String stripped = type.isDateOrTimestamp() ? withIsoYear(text.strip()) : text.strip();
    try {
      return switch (type.kind()) {
        case VARCHAR -> text;
        case BOOLEAN -> BOOLEANS.get(stripped.toLowerCase(Locale.ROOT));
        case SMALLINT -> (Object) new BigDecimal(stripped).shortValueExact();
        case INTEGER -> (Object) new BigDecimal(stripped).intValueExact();
        case BIGINT -> (Object) new BigDecimal(stripped).longValueExact();
        case DECIMAL -> fit(new BigDecimal(stripped), type);
        case REAL -> finiteIfWritten(Float.valueOf(stripped), stripped);
        case DOUBLE -> finiteIfWritten(Double.valueOf(stripped), stripped);
        case DATE -> LocalDate.parse(stripped);
        case TIME -> LocalTime.parse(stripped);
        case TIMESTAMP ->
            stripped.contains(":")
                ? LocalDateTime.parse(stripped.replace(' ', 'T'))
                : LocalDate.parse(stripped).atStartOfDay();
        case TIMESTAMPTZ -> Instants.shownIn(ZoneOffset.UTC, Instants.parse(stripped));
        case INTERVAL -> Interval.parse(stripped);
        case UUID -> uuid(stripped);
        case VARBINARY ->
            stripped.startsWith("\\x") ? HexFormat.of().parseHex(stripped.substring(2)) : null;
        case ARRAY -> parseArray(stripped, type.elementType());
      };
    } catch (IllegalArgumentException
        | ArithmeticException
        | DateTimeException
        | JsonProcessingException misfit) {
      return null;
    }
  }

  /** The number at the scale of a decimal type, or null if that would lose a digit. */
  public static @Nullable BigDecimal fit(BigDecimal number, ColumnType type) {
    BigDecimal least = number.stripTrailingZeros();
    boolean fits =
        least.scale() <= type.scale()
            && (least.signum() == 0
                || (long) least.precision() - least.scale() <= type.precision() - type.scale());
    return fits ? least.setScale(type.scale(), RoundingMode.UNNECESSARY) : null;
  }

  /** Orders values of one scalar type as SQL does: text by code point. */
  @SuppressWarnings("unchecked")
  public static int compare(Object a, Object b) {
    if (a instanceof String || !(a instanceof Number || a instanceof Comparable)) {
      return compareCodePoints(text(a), text(b));
    }
    return ((Comparable<Object>) a).compareTo(b);
  }

  /** Undoes what {@link #shown} does to a year. */
  private static String withIsoYear(String text) {
    int end = text.indexOf('-');
    boolean isBeforeChrist = text.endsWith(" BC");
    Integer year =
        end > 4 || (isBeforeChrist && end == 4) ? Ints.tryParse(text.substring(0, end)) : null;
    return year == null
        ? text
        : String.format(
            Locale.ROOT,
            isBeforeChrist && year == 1 ? "%04d%s" : "%+05d%s",
            isBeforeChrist ? 1 - year : year,
            text.substring(end, text.length() - (isBeforeChrist ? " BC".length() : 0)));
  }

  private static @Nullable String uuid(String text) {
    if (!UUID_PATTERN.matcher(text).matches()) {
      return null;
    }
    String digits = CharMatcher.anyOf("{-}").removeFrom(text);
    return new UUID(
            HexFormat.fromHexDigitsToLong(digits, 0, 16),
            HexFormat.fromHexDigitsToLong(digits, 16, 32))
        .toString();
  }

  private static int compareCodePoints(String a, String b) {
    for (int index = 0; index < Math.min(a.length(), b.length()); index++) {
      if (a.charAt(index) != b.charAt(index)) {
        return Integer.compare(a.codePointAt(index), b.codePointAt(index));
      }
    }
    return Integer.compare(a.length(), b.length());
  }

  private static @Nullable Number finiteIfWritten(Number number, String text) {
    boolean overflowed = Double.isInfinite(number.doubleValue()) && !text.endsWith("Infinity");
    return FLOATING.matcher(text).matches() && !overflowed ? number : null;
  }

  private static String floatingText(Number number) {
    double size = Math.abs(number.doubleValue());
    boolean plain = size == 0 || (size >= 1e-4 && size < 1e15);
    return plain
        ? new BigDecimal(number.toString()).stripTrailingZeros().toPlainString()
        : number.toString();
  }

  private static @Nullable List<@Nullable Object> parseArray(String text, ColumnType element)
      throws JsonProcessingException {
    if (!text.startsWith("[")) {
      return null;
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (String item : JSON.readValue(text, new TypeReference<List<String>>() {})) {
      Object value = item == null ? null : parse(item, element);
      if (item != null && value == null) {
        return null;
      }
      values.add(value);
    }
    return values;
  }
}
