package io.civilizer.it;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Generates expressions over the columns of {@link AwkwardTables}. None can fail and none is
 * approximate, so no answer depends on the order in which a system evaluates or adds.
 */
final class RandomExpressions {
  /** A {@code WIDE} number or a {@code WILD} float may be extreme, so it is only compared. */
  enum Sort {
    BOOL,
    INT,
    WIDE,
    DEC,
    FLOAT,
    WILD,
    TEXT,
    DATE,
    TIME
  }

  private static final Pattern HOLE = Pattern.compile("\\{(\\w+)}");
  private static final Map<Sort, List<String>> COLUMNS =
      Map.of(
          Sort.BOOL, List.of("@.b"),
          Sort.INT, List.of("@.k", "@.n", "@.id"),
          Sort.WIDE, List.of("@.big", "@.i"),
          Sort.DEC, List.of("@.m"),
          Sort.FLOAT, List.of("@.f"),
          Sort.WILD, List.of("@.x", "@.r"),
          Sort.TEXT, List.of("@.s", "@.t"),
          Sort.DATE, List.of("@.d"),
          Sort.TIME, List.of("@.ts"));
  private static final Map<Sort, List<String>> CONSTANTS =
      Map.of(
          Sort.BOOL, split("TRUE; FALSE; NULL::boolean"),
          Sort.INT, split("0; 1; 2; 3; (-2); 7; NULL::int"),
          Sort.WIDE, split("2147483647; 16777217; 9007199254740993; (-1); 9223372036854775807"),
          Sort.DEC, split("0.0; 2.5; (-2.50); 0.05; 2.695; 1.00"),
          Sort.FLOAT, split("0.5::float8; 2::float8; 'NaN'::float8; (-2.5)::float8"),
          Sort.WILD, split("0.1::float8; 0.1::real; 1e300::float8; 'Infinity'::float8"),
          Sort.TEXT,
              split("''; 'a'; 'A'; 'apple'; 'Zebra'; 'é'; 'a '; '10%'; 'it''s'; '서울'; NULL::text"),
          Sort.DATE, split("DATE '2020-01-31'; DATE '2024-02-29'; DATE '1970-01-01'"),
          Sort.TIME, split("TIMESTAMP '2020-01-31 00:00:00'; TIMESTAMP '2024-02-29 23:59:59.5'"));

  /** {@code same} is one type throughout a form, and {@code own} is the form's type. */
  private static final List<String> ANY_TYPE =
      split(
          "coalesce({own}, {own}); nullif({own}, {own}); CASE WHEN {bool} THEN {own} END; CASE WHEN"
              + " {bool} THEN {own} ELSE {own} END; greatest({own}, {own}); least({own}, {own})");

  private static final Map<Sort, List<String>> FORMS =
      Map.of(
          Sort.BOOL,
          split(
              """
              ({same} {op} {same}); ({same} {op} {same}); ({same} {op} {constant});
              ({same} {op} {constant}); ({same} {op} {constant}); ({number} {op} {number});
              ({date} {op} {time}); ({bool} AND {bool}); ({bool} OR {bool}); (NOT {bool});
              ({same} IS {not} NULL); ({bool} IS {not} TRUE); ({bool} IS {not} FALSE);
              ({same} IS {not} DISTINCT FROM {same}); ({same} {not} BETWEEN {constant} AND {same});
              ({same} {not} IN ({constant}, {constant})); ({same} {not} IN ({constant}, NULL));
              ({text} {not} LIKE {pattern}); ({text} {not} ILIKE {pattern});
              starts_with({text}, {text}); ({text} ~ '^[a-z]+$'); ({text} !~* 'A.')
              """),
          Sort.INT,
          split(
              """
              ({int} + {int}); ({int} - {int}); ({int} % 100 * {int}); (- {int}); abs({int});
              ({int} / nullif({int}, 0)); ({int} % nullif({int}, 0)); ({wide} % 7); length({text});
              strpos({text}, {text}); CAST({dec} % 100 AS INTEGER); (({date} - {date}) % 100);
              {bool}::int; extract(MONTH FROM {date})::int; extract(DOW FROM {time})::int;
              CASE {int} WHEN 1 THEN {int} WHEN 2 THEN 0 END
              """),
          Sort.WIDE,
          split("({wide} / 2); {int}::bigint; ({wide} / 4 + {int})"),
          Sort.DEC,
          split(
              """
              ({dec} + {dec}); ({dec} - {int}); ({dec} * 1.5); (- {dec}); abs({dec}); round({dec});
              round({dec}, 1); trunc({dec}, 1); floor({dec}); ceil({dec}); sign({dec}); ({dec} % 2);
              {dec}::numeric(20, 1); {int}::numeric; extract(SECOND FROM {time});
              extract(YEAR FROM {date})
              """),
          Sort.FLOAT,
          split(
              """
              ({float} + {float}); ({float} - {int}); ({float} * 2); ({float} / 4); abs({float});
              floor({float}); ceil({float}); round({float}); trunc({float}); {int}::float8;
              (floor({int}) / 2)
              """),
          Sort.WILD,
          split("abs({wild}); (- {wild}); {wide}::float8; {dec}::float8; {float}"),
          Sort.TEXT,
          split(
              """
              upper({text}); lower({text}); ({text} || {text}); concat({text}, {int}); trim({text});
              substr({text}, {int}::int); substring({text} FROM {int}::int FOR 2); reverse({text});
              left({text}, {int}::int); right({text}, {int}::int); replace({text}, {text}, 'x');
              lpad({text}, {int}::int % 9, '*'); split_part({text}, 'a', 1); {int}::text; {wide}::text;
              ({float} + 0)::text; {date}::text; {time}::text; {bool}::text; md5({text}); to_char({time}, 'YYYY-MM Dy');
              concat_ws('-', {text}, {text}); translate({text}, 'aé', 'x'); {text}::varchar(2)
              """),
          Sort.DATE,
          split(
              "({date} + {int}::int % 50); ({date} - 1); {time}::date; date_trunc('month',"
                  + " {time})::date"),
          Sort.TIME,
          split(
              """
              ({time} + INTERVAL '1 month'); ({time} - INTERVAL '36' HOUR); {date}::timestamp;
              ({date} + INTERVAL '1 day'); date_trunc('week', {time}); date_trunc('hour', {time})
              """));

  private final Random random;

  RandomExpressions(Random random) {
    this.random = random;
  }

  static List<String> split(String forms) {
    return Splitter.on(';').trimResults().splitToList(forms);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  Sort type() {
    return pick(List.of(Sort.values()));
  }

  /** An expression over the tables with those aliases, nested at most that deep. */
  String of(Sort type, List<String> aliases, int depth) {
    if (depth == 0 || (type != Sort.BOOL && random.nextInt(3) == 0)) {
      return column(type, aliases);
    }
    // A choice between REAL and another number is REAL in PostgreSQL, and DOUBLE here.
    boolean general = type != Sort.WILD && random.nextInt(6) == 0;
    return fill(pick(general ? ANY_TYPE : FORMS.get(type)), type, aliases, depth - 1);
  }

  String column(Sort type, List<String> aliases) {
    String alias = pick(aliases);
    String column = pick(COLUMNS.get(type)).replace("@", alias);
    return type == Sort.DATE && alias.startsWith(AwkwardTables.MONGO) ? column + "::date" : column;
  }

  /** Fills each hole of the form, such as <code>{int}</code>. */
  String fill(String form, Sort own, List<String> aliases, int depth) {
    Sort same = type();
    return HOLE.matcher(form)
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    switch (hole.group(1)) {
                      case "op" -> pick(List.of("=", "=", "<>", "<", "<=", ">", ">="));
                      case "not" -> pick(List.of("", "NOT"));
                      case "pattern" ->
                          pick(split("'a%'; '%E%'; '_'; '%\\%'; ''; '%'; 'É%'; '%a_'"));
                      case "constant" -> pick(CONSTANTS.get(same));
                      case "same" -> of(same, aliases, depth);
                      case "own" -> operand(own, aliases, depth);
                      case "number" ->
                          operand(
                              pick(List.of(Sort.INT, Sort.WIDE, Sort.DEC, Sort.FLOAT, Sort.WILD)),
                              aliases,
                              depth);
                      default ->
                          operand(
                              Sort.valueOf(hole.group(1).toUpperCase(Locale.ROOT)), aliases, depth);
                    }));
  }

  private String operand(Sort type, List<String> aliases, int depth) {
    return random.nextInt(5) == 0 ? pick(CONSTANTS.get(type)) : of(type, aliases, depth);
  }
}
