package io.civilizer.planner.parse;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlPosition;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.planner.grammar.CivilizerGrammar;
import io.civilizer.planner.grammar.CivilizerGrammarTokenManager;
import io.civilizer.planner.grammar.ParseException;
import io.civilizer.planner.grammar.SimpleCharStream;
import io.civilizer.planner.grammar.Token;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.SqlAbstractParserImpl;

/**
 * A lexer that settles from a word's neighbours what the grammar cannot: whether a keyword is a
 * name, and which of PostgreSQL's spellings only stand for others. Each token keeps its position.
 */
final class TokenFilter extends CivilizerGrammarTokenManager {
  /** Keywords of Calcite's grammar that are ordinary names in PostgreSQL. */
  private static final Set<String> NAMES =
      words(
          """
          ALTER ARE ARRAY_MAX_CARDINALITY ASENSITIVE ASOF BEGIN_FRAME BEGIN_PARTITION BIGINT
          BOOLEAN CALL CASCADED CEIL CHAR CHARACTER_LENGTH CHAR_LENGTH CLOB COALESCE CONTAINS
          CONVERT CORRESPONDING COVAR_POP COVAR_SAMP CUBE CUME_DIST CURRENT CURRENT_ROW
          CURRENT_TRANSFORM_GROUP_FOR_TYPE CURSOR DEALLOCATE DECIMAL DELETE DEREF DESCRIBE
          DETERMINISTIC DISALLOW DOUBLE DROP END_FRAME END_PARTITION EQUALS EVERY EXPLAIN EXTEND
          EXTRACT FILTER FINAL FIRST_VALUE FLOAT FORMAT FRAME_ROW GROUPING INOUT INSENSITIVE
          INSERT INT INTEGER INTERVAL JSON_ARRAY JSON_ARRAYAGG JSON_EXISTS JSON_OBJECT
          JSON_OBJECTAGG JSON_QUERY JSON_SCOPE JSON_VALUE LAST_VALUE LIKE_REGEX MATCH_CONDITION
          MATCH_NUMBER MATCH_RECOGNIZE MEMBER MERGE MINUS MODIFIES MULTISET NCHAR NCLOB NEW NEXT
          NTH_VALUE NTILE NULLIF NUMERIC OCCURRENCES_REGEX OCTET_LENGTH OVER OVERLAY PARTITION
          PERCENTILE_CONT PERCENTILE_DISC POSITION_REGEX PRECEDES PREV REAL RECURSIVE REFERENCING
          REGR_AVGX REGR_AVGY REGR_COUNT REGR_INTERCEPT REGR_R2 REGR_SLOPE REGR_SXX REGR_SXY
          REGR_SYY REVOKE ROLLUP ROW ROWS RUNNING SAFE_CAST SAFE_OFFSET SAFE_ORDINAL SAVEPOINT SET
          SMALLINT SPECIFICTYPE SQLEXCEPTION SQLSTATE SQLWARNING SQRT STDDEV_POP STDDEV_SAMP
          STREAM SUBMULTISET SUBSTRING SUBSTRING_REGEX SUCCEEDS SYSTEM_TIME TIMEZONE_HOUR
          TIMEZONE_MINUTE TINYINT TRANSLATE TRANSLATE_REGEX TREAT TRIM TRIM_ARRAY TRUNCATE
          TRY_CAST UNSIGNED UPDATE VALUE VALUE_OF VARBINARY VARCHAR VAR_POP VAR_SAMP VERSIONING
          WHENEVER WIDTH_BUCKET WITHIN WITHOUT
          """);

  /** What follows a name, and none of those keywords. */
  private static final Set<Integer> AFTER_NAME =
      Set.of(
          COMMA,
          RPAREN,
          RBRACKET,
          EOF,
          DOT,
          FROM,
          AS,
          EQ,
          NE,
          NE2,
          LT,
          GT,
          LE,
          GE,
          PLUS,
          MINUS,
          STAR,
          SLASH,
          PERCENT_REMAINDER,
          CONCAT,
          DOUBLE_COLON,
          DOUBLE_ARROW,
          LAMBDA,
          REGEX_MATCH,
          IS,
          IN,
          NOT,
          LIKE,
          ILIKE,
          BETWEEN,
          AND,
          OR,
          THEN,
          WHEN,
          ELSE,
          END,
          ASC,
          DESC,
          NULLS,
          ORDER,
          GROUP,
          WHERE,
          HAVING,
          QUALIFY,
          LIMIT,
          ON,
          JOIN,
          LEFT,
          RIGHT,
          INNER,
          FULL,
          CROSS,
          UNION,
          EXCEPT,
          INTERSECT,
          USING,
          COLLATE);

  private static final Set<Integer> BEFORE_VALUE =
      Set.of(
          EOF, SELECT, COMMA, LPAREN, DOT, AS, BY, WHERE, AND, OR, NOT, ON, WHEN, THEN, ELSE,
          HAVING, DISTINCT, FROM, EQ);

  private static final Set<Integer> AFTER_GROUP_BY =
      Set.of(
          EOF, RPAREN, HAVING, WINDOW, QUALIFY, ORDER, LIMIT, OFFSET, FETCH, UNION, EXCEPT,
          INTERSECT);

  /** As {@code OPERATOR(...)} these have another precedence, so they cannot stand for it. */
  private static final Set<Integer> ARITHMETIC =
      Set.of(PLUS, MINUS, STAR, SLASH, PERCENT_REMAINDER, CARET);

  /** The types that the grammar does not know before a quoted constant. */
  private static final Set<String> TYPES =
      words(
          """
          BIGINT BOOL BOOLEAN BPCHAR BYTEA FLOAT FLOAT4 FLOAT8 INT INT2 INT4 INT8 INTEGER JSON
          JSONB NUMERIC REAL SMALLINT TEXT VARCHAR
          """);

  /** A type's name in quotes, or an array's. In quotes, {@code char} is another type. */
  private static final Pattern CATALOG_TYPE =
      Pattern.compile("(?=[\"_])(?!\"_?char\")\"?(_)?([a-z][a-z0-9]*)\"?");

  /** Functions that are called without parentheses. */
  private static final Set<Integer> OF_SESSION =
      Set.of(CURRENT_USER, SESSION_USER, CURRENT_CATALOG, CURRENT_SCHEMA);

  // Stand-ins among the openers, for the two lists of json_to_record(...) AS r (...).
  private static final int RECORD_ARGUMENTS = -1;
  private static final int COLUMN_DEFINITIONS = -2;

  private final List<Token> ahead = new ArrayList<>();

  /** The kind of the token before each parenthesis that is open. */
  private final Deque<Integer> openers = new ArrayDeque<>(List.of(EOF));

  private int previous = EOF;
  private int beforePrevious = EOF;
  private boolean countsRows;

  /** The stand-in among the openers for the next parenthesis, or EOF. */
  private int nextOpener = EOF;

  private TokenFilter(SimpleCharStream characters) {
    super(characters);
  }

  static SqlAbstractParserImpl newParser(Reader text) {
    CivilizerGrammar parser = (CivilizerGrammar) CivilizerGrammar.FACTORY.getParser(text);
    try {
      parser.token_source = new TokenFilter(parser.characters());
    } catch (ParseException declaredOnly) {
      throw new IllegalStateException(declaredOnly);
    }
    return parser;
  }

  static boolean mayBeName(String keyword) {
    return NAMES.contains(keyword);
  }

  static boolean followsName(Token token) {
    return AFTER_NAME.contains(token.kind);
  }

  @Override
  public Token getNextToken() {
    dropNoise();
    respell();
    Token token = ahead.remove(0);
    switch (token.kind) {
      case LPAREN -> {
        openers.push(nextOpener == EOF ? previous : nextOpener);
        nextOpener = EOF;
      }
      case RPAREN -> {
        if (openers.size() > 1
            && openers.pop() == RECORD_ARGUMENTS
            && (peek(0).kind == LPAREN
                || peek(1).kind == LPAREN
                || (peek(0).kind == AS && peek(2).kind == LPAREN))) {
          nextOpener = COLUMN_DEFINITIONS;
        }
      }
      case IDENTIFIER -> {
        if (QueryForms.givesRecords(token.image) && peek(0).kind == LPAREN) {
          nextOpener = RECORD_ARGUMENTS;
        }
      }
      case OFFSET, FETCH -> countsRows = true;
      case ROW, ROWS, SELECT -> countsRows = false;
      default -> {}
    }
    beforePrevious = previous;
    previous = token.kind;
    return token;
  }

  /** Drops the words that change nothing here. */
  private void dropNoise() {
    if ((peek(0).kind == LATERAL && peek(1).kind != TABLE && isWord(peek(1)))
        || (peek(0).kind == ONLY && (previous == FROM || previous == JOIN))) {
      ahead.remove(0);
    } else if (previous == AS) {
      int word = peek(0).kind == NOT ? 1 : 0;
      if (is(word, "MATERIALIZED") && peek(word + 1).kind == LPAREN) {
        ahead.subList(0, word + 1).clear();
      }
    }
    if ((is(0, "PG_CATALOG")
            || peek(0).image.equals("\"pg_catalog\"")
            || is(0, "INFORMATION_SCHEMA"))
        && peek(1).kind == DOT
        && (expectsType() || previous == COLLATE || peek(3).kind == LPAREN)) {
      ahead.subList(0, 2).clear();
    } else if (is(0, "OPERATOR") && peek(1).kind == LPAREN) {
      int symbol = is(2, "PG_CATALOG") && peek(3).kind == DOT ? 4 : 2;
      if (peek(symbol + 1).kind == RPAREN
          && !isWord(peek(symbol))
          && !ARITHMETIC.contains(peek(symbol).kind)) {
        ahead.remove(symbol + 1);
        ahead.subList(0, symbol).clear();
      }
    }
  }

  /** Drivers write a type as the catalog names it: {@code "varchar"}, or {@code _int4}. */
  private void respellType(Token token) {
    Matcher name = CATALOG_TYPE.matcher(token.image);
    if (name.matches()) {
      String bare = requireNonNull(name.group(2));
      int keyword = List.of(tokenImage).indexOf('"' + bare.toUpperCase(Locale.ROOT) + '"');
      ahead.set(0, at(token, keyword < 0 ? IDENTIFIER : keyword, bare));
      if (name.group(1) != null) {
        ahead.addAll(1, List.of(at(token, LBRACKET, "["), at(token, RBRACKET, "]")));
      }
    }
  }

  private void respell() {
    Token token = peek(0);
    if (expectsType()) {
      respellType(token);
      return;
    } else if (!isWord(token)) {
      return;
    }
    String word = token.image.toUpperCase(Locale.ROOT);
    int typeWords =
        token.kind == DOUBLE && peek(1).kind == PRECISION ? 2 : TYPES.contains(word) ? 1 : 0;
    if (previous == DOT
        || openers.element() == COLUMN_DEFINITIONS
        || previous == AS
        || previous == COLLATE
        || token.kind == UNNEST) {
      token.kind = IDENTIFIER;
    } else if (OF_SESSION.contains(token.kind)) {
      token.kind = IDENTIFIER;
      if (peek(1).kind != LPAREN) {
        ahead.addAll(1, List.of(at(token, LPAREN, "("), at(token, RPAREN, ")")));
      }
    } else if (token.kind == FROM && previous == SELECT && openers.element() == EXISTS) {
      ahead.add(0, at(token, UNSIGNED_INTEGER_LITERAL, "1"));
    } else if (typeWords > 0 && peek(typeWords).kind == QUOTED_STRING) {
      // The grammar expects positions in order, so the type takes that of the constant.
      Token constant = ahead.remove(typeWords);
      ahead.subList(0, typeWords).replaceAll(part -> at(constant, part.kind, part.image));
      ahead.addAll(0, List.of(constant, at(constant, DOUBLE_COLON, "::")));
    } else if (token.kind == ALL
        && previous == BY
        && (beforePrevious == ORDER || AFTER_GROUP_BY.contains(peek(1).kind))) {
      ahead.set(0, at(token, IDENTIFIER, QueryForms.ALL_COLUMNS));
    } else if ((word.equals("ISNULL") || word.equals("NOTNULL"))
        && !BEFORE_VALUE.contains(previous)) {
      ahead.set(0, at(token, NULL, "NULL"));
      if (word.equals("NOTNULL")) {
        ahead.add(0, at(token, NOT, "NOT"));
      }
      ahead.add(0, at(token, IS, "IS"));
    } else if (NAMES.contains(word) && isName(token, peek(1))) {
      token.kind = IDENTIFIER;
    }
  }

  private boolean isName(Token token, Token next) {
    if ((previous == FROM || previous == JOIN) && (isWord(next) || token.kind == DESCRIBE)) {
      return true;
    }
    return followsName(next)
        && openers.element() != CONVERT
        && switch (token.kind) {
          case ROW, ROWS -> previous != CURRENT && next.kind != BETWEEN && !countsRows;
          case INTERVAL -> !(ARITHMETIC.contains(next.kind) && peek(2).kind == QUOTED_STRING);
          case WITHIN -> next.kind != GROUP;
          case EXPLAIN, DESCRIBE -> next.kind != FROM || (previous != EOF && previous != LPAREN);
          default -> true;
        };
  }

  private boolean expectsType() {
    return previous == DOUBLE_COLON
        || (openers.element() == COLUMN_DEFINITIONS && previous != LPAREN && previous != COMMA)
        || (previous == AS && Set.of(CAST, TRY_CAST, SAFE_CAST).contains(openers.element()));
  }

  private boolean is(int index, String word) {
    return peek(index).kind == IDENTIFIER && peek(index).image.equalsIgnoreCase(word);
  }

  private static boolean isWord(Token token) {
    return Identifiers.isPlain(token.image);
  }

  private Token peek(int index) {
    while (ahead.size() <= index) {
      Token token = super.getNextToken();
      if (token.image.startsWith("$")) {
        SqlScript.dollarQuote(token.image, 0).ifPresent(quote -> readDollarQuoted(token, quote));
        if (token.image.matches("\\$\\d+")) {
          token.kind = HOOK;
        }
      }
      ahead.add(token);
    }
    return ahead.get(index);
  }

  /** The lexer has taken the opening quote for the start of a name. */
  private void readDollarQuoted(Token token, String quote) {
    input_stream.backup(token.image.length() - quote.length());
    StringBuilder text = new StringBuilder();
    try {
      while (text.indexOf(quote, text.length() - quote.length()) < 0) {
        text.append(input_stream.readChar());
      }
    } catch (IOException end) {
      throw new CivilizerException(
              SqlState.SYNTAX,
              "Syntax error: the quote "
                  + quote
                  + " is not closed. End the text with "
                  + quote
                  + ".",
              end)
          .at(new SqlPosition(token.beginLine, token.beginColumn));
    }
    token.kind = QUOTED_STRING;
    token.image = Identifiers.literal(text.substring(0, text.length() - quote.length()));
    token.endLine = input_stream.getEndLine();
    token.endColumn = input_stream.getEndColumn();
  }

  private static Token at(Token place, int kind, String image) {
    Token token = new Token();
    token.kind = kind;
    token.image = image;
    token.beginLine = place.beginLine;
    token.beginColumn = place.beginColumn;
    token.endLine = place.endLine;
    token.endColumn = place.endColumn;
    return token;
  }

  private static Set<String> words(String text) {
    return Set.copyOf(Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(text));
  }
}
