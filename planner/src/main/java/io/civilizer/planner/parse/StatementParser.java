package io.civilizer.planner.parse;

import com.google.common.base.CharMatcher;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.setting.Settings;
import io.civilizer.core.text.Text;
import io.civilizer.planner.grammar.CivilizerGrammar;
import io.civilizer.planner.grammar.CivilizerGrammarConstants;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;

/** Parses one statement. */
public final class StatementParser {
  private static final Pattern ASCII_WORD = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  /** The grammar's keywords, among its other tokens. */
  private static final Set<String> TOKENS =
      Stream.of(CivilizerGrammarConstants.tokenImage)
          .map(image -> CharMatcher.anyOf("\"<>").trimFrom(image).toUpperCase(Locale.ROOT))
          .collect(Collectors.toUnmodifiableSet());

  /** Standard SQL, with PostgreSQL's {@code GROUP BY 1}, {@code !=} and {@code %}. */
  public static final SqlConformance CONFORMANCE =
      new SqlDelegatingConformance(SqlConformanceEnum.DEFAULT) {
        @Override
        public boolean isGroupByOrdinal() {
          return true;
        }

        @Override
        public boolean isGroupByAlias() {
          return true;
        }

        @Override
        public boolean isBangEqualAllowed() {
          return true;
        }

        @Override
        public boolean isPercentRemainderAllowed() {
          return true;
        }

        @Override
        public boolean isOffsetLimitAllowed() {
          return true;
        }

        @Override
        public boolean shouldConvertRaggedUnionTypesToVarying() {
          return true;
        }
      };

  private static final SqlParser.Config CONFIG =
      SqlParser.config()
          .withParserFactory(TokenFilter::newParser)
          .withUnquotedCasing(Casing.UNCHANGED)
          .withQuotedCasing(Casing.UNCHANGED)
          .withIdentifierMaxLength(Integer.MAX_VALUE)
          .withConformance(CONFORMANCE);
  private static final Pattern FOUND =
      Pattern.compile(
          "^(?:Encountered |Incorrect syntax near the keyword )[\"'](.+?)[\"'] at line");

  private StatementParser() {}

  /** Parses the statement, which may end in a semicolon. */
  public static SqlNode parse(String sql, Settings settings) {
    String text = only(sql, settings);
    try {
      SqlNode statement = SqlParser.create(new CancellableReader(text), CONFIG).parseStmt();
      ComplexityLimits.requireBounded(statement);
      return statement;
    } catch (SqlParseException failure) {
      throw explain(failure, text);
    }
  }

  /** Parses a text that must be one expression, and nothing more. */
  public static SqlNode expression(String sql, Settings settings) {
    requireWithin(
        sql.length(),
        settings,
        Setting.MAX_SQL_LENGTH,
        () -> "has " + Text.count(sql.length(), "character"));
    int nesting = SqlScript.scan(sql).nesting();
    requireWithin(
        nesting, settings, Setting.MAX_SQL_NESTING, () -> "nests " + nesting + " parentheses");
    try {
      SqlNode expression = SqlParser.create(new CancellableReader(sql), CONFIG).parseExpression();
      ComplexityLimits.requireBounded(expression);
      return expression;
    } catch (SqlParseException failure) {
      throw explain(failure, sql);
    }
  }

  /** Parses a query that we have written, or have accepted before. */
  public static SqlNode ours(String query) {
    try {
      return SqlParser.create(query, CONFIG).parseQuery();
    } catch (SqlParseException failure) {
      throw new IllegalArgumentException(query, failure);
    }
  }

  /** The text's one statement, which must be within the limits, at its own line and column. */
  private static String only(String sql, Settings settings) {
    requireWithin(
        sql.length(),
        settings,
        Setting.MAX_SQL_LENGTH,
        () -> "has " + Text.count(sql.length(), "character"));
    SqlScript script = SqlScript.scan(sql);
    requireWithin(
        script.nesting(),
        settings,
        Setting.MAX_SQL_NESTING,
        () -> "nests " + script.nesting() + " parentheses");
    if (script.statements().size() != 1) {
      throw new CivilizerException(
          SqlState.SYNTAX,
          "Cannot run "
              + Text.count(script.statements().size(), "statement")
              + " at once. Send exactly one.");
    }
    return CharMatcher.noneOf("\r\n").replaceFrom(sql.substring(0, script.firstOffset()), ' ')
        + script.statements().get(0);
  }

  /** The grammar's words, in capitals. A name that is none of them needs no quotes. */
  public static List<String> keywords() {
    return TOKENS.stream().filter(ASCII_WORD.asMatchPredicate()).sorted().toList();
  }

  /** The name as a person would write it in SQL: in quotes only where it needs them. */
  public static String identifier(String name) {
    // To start a parser for each name of a large catalog would take seconds.
    if (ASCII_WORD.matcher(name).matches() && !TOKENS.contains(name.toUpperCase(Locale.ROOT))) {
      return name;
    }
    try {
      return Identifiers.isPlain(name)
              && SqlParser.create("t." + name, CONFIG.withParserFactory(CivilizerGrammar.FACTORY))
                      .parseExpression()
                  instanceof SqlIdentifier
          ? name
          : Identifiers.quote(name);
    } catch (SqlParseException reserved) {
      return Identifiers.quote(name);
    }
  }

  /** The words that cannot be names without quotes, in small letters. */
  public static List<String> reservedWords() {
    SqlAbstractParserImpl.Metadata words =
        SqlParser.create("", CONFIG.withParserFactory(CivilizerGrammar.FACTORY)).getMetadata();
    return words.getTokens().stream()
        .filter(
            word ->
                Identifiers.isPlain(word)
                    && words.isReservedWord(word)
                    && !TokenFilter.mayBeName(word))
        .map(word -> word.toLowerCase(Locale.ROOT))
        .toList();
  }

  private static void requireWithin(
      int amount, Settings settings, Setting limit, Supplier<String> fact) {
    if (amount > settings.count(limit)) {
      throw new CivilizerException(
          SqlState.LIMIT_EXCEEDED,
          "The statement "
              + fact.get()
              + ", and the setting "
              + limit.key()
              + " allows "
              + settings.count(limit)
              + ". Split the statement, or raise the setting.");
    }
  }

  /** The parser looks two words ahead, and blames the first even where that may stand there. */
  private static boolean startsClause(String word, SqlParseException failure) {
    return String.valueOf(failure.getMessage())
        .lines()
        .anyMatch(line -> line.strip().startsWith('"' + word.toUpperCase(Locale.ROOT) + "\" <"));
  }

  private static CivilizerException explain(SqlParseException failure, String text) {
    if (failure.getCause() instanceof CivilizerException ours) {
      return ours;
    } else if (failure.getCause() instanceof StackOverflowError) {
      return ComplexityLimits.tooDeep(failure);
    }
    SqlParserPos position = failure.getPos();
    String cause =
        CivilizerException.firstLine(failure).replaceAll("(\\w+\\.)*\\w+Exception:? ?", "");
    Matcher found = FOUND.matcher(cause);
    String word = "";
    if (found.find()) {
      boolean isCutShort = found.group(1).contains("<EOF>");
      word = isCutShort || position == null ? "" : NodePositions.typed(position, text);
      cause =
          isCutShort
              ? "the statement ends too early. Complete it"
              : (startsClause(found.group(1), failure)
                      ? "something is missing or wrong after "
                      : "unexpected ")
                  + found.group(1)
                  + ". Check the SQL there; a name that is a keyword needs double quotes";
    } else if (cause.startsWith("Non-query expression")) {
      cause = "a query must stand here. Begin it with SELECT, WITH or VALUES";
    } else if (cause.startsWith("Query expression")) {
      cause = "a subquery must stand in parentheses of its own";
    } else if (cause.isEmpty()) {
      cause = "the statement cannot be read. Check the SQL there";
    } else if (cause.startsWith("Lexical error")) {
      cause =
          "a character that SQL does not use, or a quote that is not closed. Check the SQL there";
    }
    CivilizerException error =
        new CivilizerException(
                SqlState.SYNTAX,
                "Syntax error"
                    + (position == null
                        ? ""
                        : " at line "
                            + position.getLineNum()
                            + ", column "
                            + position.getColumnNum())
                    + ": "
                    + cause
                    + ".",
                failure)
            .at(NodePositions.start(position));

    return Identifiers.isPlain(word) ? error.about(word) : error;
  }
}
