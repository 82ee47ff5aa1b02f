package io.civilizer.server.postgres.session;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Subtype;
import io.civilizer.planner.language.Placeholders;
import io.civilizer.runtime.catalog.PgType;
import io.civilizer.runtime.session.StatementDescription;
import io.civilizer.server.postgres.types.PgValues;
import io.civilizer.server.postgres.types.TextStyle;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a parameter's value into the constant that the planner puts in its place. */
final class PgParameters {
  private static final Pattern DECIMALS = Pattern.compile("\\.(\\d+)");

  private PgParameters() {}

  /** Whether the client has left the type to be inferred. */
  static boolean isOpen(int oid) {
    return oid == 0 || oid == PgType.UNKNOWN.oid();
  }

  /** The oid of each parameter's type, which is text where the statement implies none. */
  static List<Integer> inferred(StatementDescription statement) {
    return IntStream.range(0, statement.placeholders().size())
        .mapToObj(
            index -> {
              ColumnType type = statement.placeholders().get(index).orElse(ColumnType.TEXT);
              boolean isOid = statement.oidPlaceholders().contains(index);
              return PgType.of(type, isOid ? Subtype.OID : Subtype.NONE).oidFor(type);
            })
        .toList();
  }

  /** Text is like a constant in quotes, which takes the type that its place asks for. */
  static @Nullable Object constant(int oid, @Nullable Object value) {
    PgType type = PgValues.element(oid);
    boolean isJson = type == PgType.JSON || type == PgType.JSONB;
    String name = (isJson ? type : PgType.of(type.columnType())).typeName();
    if (oid == PgType.INTERVAL.arrayOid()) {
      throw CivilizerException.unsupported(
          "a parameter that is an array of intervals", "Write ARRAY[$1, $2].");
    } else if (PgValues.isArray(oid)) {
      String text =
          value instanceof List<?>
              ? PgValues.text(oid, TextStyle.DEFAULT).apply(value)
              : (String) value;
      return new Placeholders.Typed(
          text, name + ((type == PgType.NUMERIC && text != null) ? precision(text) : "") + "[]");
    } else if (type.columnType().isText() && !isJson) {
      return value;
    } else if (value instanceof String text) {
      return new Placeholders.Typed(text, type.typeName());
    }
    boolean hidesType =
        value == null
            || value instanceof Short
            || value instanceof Integer
            || value instanceof Long
            || (value instanceof BigDecimal number && number.scale() == 0);
    return hidesType ? new Placeholders.Typed(value, name) : value;
  }

  /** What stands for any value of the type while a statement is described. */
  static Object sample(int oid) {
    boolean isNumber = !PgValues.isArray(oid) && PgValues.element(oid).category() == 'N';
    return requireNonNullElse(
        constant(oid, isNumber ? PgValues.parse(oid, "1", ZoneOffset.UTC) : null),
        Placeholders.OPEN);
  }

  /** Room for every decimal of an array's numbers, which a bare numeric would round. */
  private static String precision(String array) {
    int scale =
        DECIMALS
            .matcher(array)
            .results()
            .mapToInt(found -> found.group(1).length())
            .max()
            .orElse(0);
    return CharMatcher.anyOf("eE").matchesAnyOf(array)
        ? ""
        : "(" + ColumnType.MAX_PRECISION + ", " + scale + ")";
  }
}
