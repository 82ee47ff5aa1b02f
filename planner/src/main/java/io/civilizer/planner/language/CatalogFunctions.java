package io.civilizer.planner.language;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Verify;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.io.Resources;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.text.Text;
import io.civilizer.planner.language.CatalogFacts.Topic;
import io.civilizer.planner.parse.StatementParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;

/** PostgreSQL's information functions, which {@code catalog-functions.txt} defines in SQL. */
final class CatalogFunctions {
  private static final Pattern DEFINITION = Pattern.compile("(?s)([\\w\\s]+)\\((.*?)\\) =\\s+(.*)");
  private static final Pattern LOOKUP =
      Pattern.compile("\\b(fact|oid_or_null|setting|change)\\(|::reg");
  private static final Pattern WORD = Pattern.compile("\\w+");
  private static final ImmutableListMultimap<String, Definition> ALL = read();

  /** The first {@code least} parameters must be given, and the others are NULL if they are not. */
  private record Definition(List<String> parameters, int least, String body) {}

  private CatalogFunctions() {}

  static boolean has(String name) {
    return ALL.containsKey(name);
  }

  /** Whether the function's value comes from the {@link CatalogFacts}, also by way of another. */
  static boolean readsFacts(String name) {
    return ALL.get(name).stream()
        .anyMatch(
            definition ->
                LOOKUP.matcher(definition.body).find()
                    || WORD.matcher(definition.body)
                        .results()
                        .anyMatch(word -> !word.group().equals(name) && readsFacts(word.group())));
  }

  /** Whether the function is a query, and so stands in FROM. */
  static boolean givesTable(String name) {
    return ALL.get(name).stream().anyMatch(definition -> definition.body.startsWith("SELECT"));
  }

  /** What the call stands for, still to be bound. All of it has the call's position. */
  static SqlNode expand(String name, SqlCall call, FactLookups lookups) {
    Definition definition = definition(name, call);
    SqlParserPos position = call.getParserPosition();
    SqlNode body =
        givesTable(name)
            ? StatementParser.ours(definition.body)
            : ((SqlSelect) StatementParser.ours("SELECT " + definition.body))
                .getSelectList()
                .get(0);
    return requireNonNull(
        body.accept(
            new SqlShuttle() {
              @Override
              public SqlNode visit(SqlIdentifier word) {
                int index = definition.parameters.indexOf(word.names.get(0));
                if (index < 0) {
                  return word.clone(position);
                } else if (!word.isSimple()) {
                  return columnOf(call.operand(index), word.names.get(1), name);
                }
                return index < call.operandCount()
                    ? Nodes.copy(call.<SqlNode>operand(index))
                    : SqlLiteral.createNull(position);
              }

              @Override
              public SqlNode visit(SqlLiteral literal) {
                return literal.clone(position);
              }

              @Override
              public SqlNode visit(SqlDataTypeSpec type) {
                return new SqlDataTypeSpec(type.getTypeNameSpec(), position);
              }

              @Override
              public SqlNode visit(SqlCall part) {
                SqlCall own = (SqlCall) requireNonNull(super.visit(part));
                return switch (own.getOperator().getName()) {
                  case "fact" ->
                      lookups.fact(
                          Topic.valueOf(own.operand(0).toString()), own.operand(1), position);
                  case "oid_or_null" ->
                      lookups.oid(
                          OidAlias.valueOf(own.operand(0).toString()), own.operand(1), false);
                  case "setting" -> lookups.setting(own.operand(0), own.operand(1), position);
                  case "change" ->
                      lookups.change(own.operand(0), own.operand(1), own.operand(2), position);
                  case "reserved_words" ->
                      Nodes.text(String.join(" ", StatementParser.reservedWords()));
                  default -> own.clone(position);
                };
              }
            }));
  }

  private static SqlNode columnOf(SqlNode row, String column, String function) {
    if (!(row instanceof SqlIdentifier table)) {
      throw Nodes.invalid(
          row, "Cannot call " + function + " with a value: it takes a table's row. Write t.*.");
    }
    return (table.isStar() ? table.skipLast(1) : table).plus(column, row.getParserPosition());
  }

  private static Definition definition(String name, SqlCall call) {
    int count = call.operandCount();
    for (Definition definition : ALL.get(name)) {
      if (count >= definition.least && count <= definition.parameters.size()) {
        return definition;
      }
    }
    throw Nodes.failure(
            SqlState.UNKNOWN_FUNCTION,
            call,
            "Cannot call "
                + name
                + " with "
                + Text.count(count, "argument")
                + ". Write "
                + ALL.get(name).stream()
                    .map(known -> name + "(" + String.join(", ", known.parameters) + ")")
                    .collect(Collectors.joining(" or "))
                + ".")
        .about(name);
  }

  private static ImmutableListMultimap<String, Definition> read() {
    String text;
    try {
      text =
          Resources.toString(
              Resources.getResource(CatalogFunctions.class, "catalog-functions.txt"), UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    ImmutableListMultimap.Builder<String, Definition> all = ImmutableListMultimap.builder();
    for (String entry :
        Splitter.onPattern("(?m);$")
            .trimResults()
            .omitEmptyStrings()
            .split(text.replaceAll("(?m)^#.*", ""))) {
      Matcher parts = DEFINITION.matcher(entry);
      Verify.verify(parts.matches(), "No definition: %s", entry);
      List<String> parameters =
          Splitter.on(',').trimResults().omitEmptyStrings().splitToList(parts.group(2));
      Definition definition =
          new Definition(
              parameters.stream().map(parameter -> parameter.replace("?", "")).toList(),
              (int) parameters.stream().filter(parameter -> !parameter.endsWith("?")).count(),
              parts.group(3));
      Splitter.on(CharMatcher.whitespace())
          .omitEmptyStrings()
          .split(parts.group(1))
          .forEach(name -> all.put(name, definition));
    }
    return all.build();
  }
}
