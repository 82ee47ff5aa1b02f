package io.civilizer.server.postgres.types;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import io.civilizer.core.type.Instants;
import io.civilizer.core.type.Values;
import io.civilizer.runtime.catalog.PgType;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes values in PostgreSQL's text form. */
final class TextWriter {
  private static final CharMatcher NEEDS_QUOTES = CharMatcher.anyOf("{},\"\\ \t\n\r\013\f");

  private TextWriter() {}

  static Function<Object, String> scalar(PgType type, TextStyle style) {
    return switch (type) {
      case BOOL -> value -> value.equals(true) ? "t" : "f";
      case NUMERIC -> Values::text;
      case FLOAT4, FLOAT8 -> value -> FloatText.of((Number) value, style.extraFloatDigits());
      case BYTEA -> style.escapesBytes() ? value -> escaped((byte[]) value) : Values::text;
      case INT2VECTOR, OIDVECTOR -> value -> Joiner.on(' ').useForNull("0").join((List<?>) value);
      case DATE -> value -> moment((LocalDate) value, null, "");
      case TIME -> value -> clock(new StringBuilder(), (LocalTime) value).toString();
      case TIMESTAMP ->
          value ->
              moment(
                  ((LocalDateTime) value).toLocalDate(), ((LocalDateTime) value).toLocalTime(), "");
      case TIMESTAMPTZ ->
          value -> {
            OffsetDateTime instant = (OffsetDateTime) value;
            return moment(
                instant.toLocalDate(), instant.toLocalTime(), Instants.text(instant.getOffset()));
          };
      default -> Object::toString;
    };
  }

  static String array(List<?> elements, Function<Object, String> scalar) {
    StringJoiner text = new StringJoiner(",", "{", "}");
    for (Object element : elements) {
      if (element == null) {
        text.add("NULL");
      } else if (element instanceof List<?> inner) {
        text.add(array(inner, scalar));
      } else {
        String item = scalar.apply(element);
        boolean isQuoted =
            item.isEmpty()
                || Ascii.equalsIgnoreCase(item, "NULL")
                || NEEDS_QUOTES.matchesAnyOf(item);
        text.add(isQuoted ? '"' + item.replace("\\", "\\\\").replace("\"", "\\\"") + '"' : item);
      }
    }
    return text.toString();
  }

  /** By hand, since a formatter takes several times as long. */
  private static String moment(LocalDate date, @Nullable LocalTime time, String offset) {
    int year = date.getYear();
    StringBuilder text = new StringBuilder(32);
    digits(text, year > 0 ? year : 1 - year, 1000).append('-');
    digits(text, date.getMonthValue(), 10).append('-');
    digits(text, date.getDayOfMonth(), 10);
    if (time != null) {
      clock(text.append(' '), time).append(offset);
    }
    return text.append(year > 0 ? "" : " BC").toString();
  }

  private static StringBuilder clock(StringBuilder text, LocalTime time) {
    digits(text, time.getHour(), 10).append(':');
    digits(text, time.getMinute(), 10).append(':');
    digits(text, time.getSecond(), 10);
    int micros = time.get(ChronoField.MICRO_OF_SECOND);
    if (micros > 0) {
      digits(text.append('.'), micros, 100_000);
      while (text.charAt(text.length() - 1) == '0') {
        text.setLength(text.length() - 1);
      }
    }
    return text;
  }

  /** With zeros before it, to as many digits as {@code least} has. */
  private static StringBuilder digits(StringBuilder text, int number, int least) {
    for (int place = least; place > number && place > 1; place /= 10) {
      text.append('0');
    }
    return text.append(number);
  }

  private static String escaped(byte[] bytes) {
    StringBuilder text = new StringBuilder();
    for (byte each : bytes) {
      if (each < ' ' || each > '~') {
        text.append('\\').append((each >> 6) & 3).append((each >> 3) & 7).append(each & 7);
      } else {
        text.append(each == '\\' ? "\\" : "").append((char) each);
      }
    }
    return text.toString();
  }
}
