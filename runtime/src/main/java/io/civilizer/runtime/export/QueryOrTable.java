package io.civilizer.runtime.export;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a command works on, as a person typed it: a query, or the name of a table or a view. */
public record QueryOrTable(String text) {
  private static final Pattern QUERY =
      Pattern.compile("(?is)\\s*(\\(|--|/\\*|(select|with|values|table)[\\s(*\"']).*");

  public QueryOrTable {
    if (text.isBlank()) {
      throw new CivilizerException(
          SqlState.INVALID_ARGUMENT, "The query is empty. Give a SELECT, or the name of a table.");
    }
  }

  /** What is known to be SQL, whatever its first word. No table's name begins with a comment. */
  public static QueryOrTable ofQuery(String sql) {
    return new QueryOrTable(QUERY.matcher(sql).matches() ? sql : "/* query */ " + sql);
  }

  /** Empty for a query, and for a name that no source has. */
  Optional<TableName> table(Catalog catalog) {
    if (QUERY.matcher(text).matches()) {
      return Optional.empty();
    }
    try {
      return Optional.of(catalog.resolveLoosely(Identifiers.parts(text)));
    } catch (CivilizerException failure) {
      if (failure.state() == SqlState.UNKNOWN_TABLE || failure.state() == SqlState.UNKNOWN_SCHEMA) {
        // It may be a view's. If not, the query fails with the same message.
        return Optional.empty();
      }
      throw failure;
    }
  }

  /** The SQL that gives the rows. */
  public String query(Catalog catalog) {
    return QUERY.matcher(text).matches()
        ? text
        : table(catalog)
            .map(name -> List.of(name.schema(), name.table()))
            .orElseGet(() -> Identifiers.parts(text))
            .stream()
            .map(Identifiers::quote)
            .collect(joining(".", "SELECT * FROM ", ""));
  }
}
