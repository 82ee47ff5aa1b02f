package io.civilizer.core.decision;

import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.TableName;
import io.civilizer.core.store.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that a person says must hold for a table or a view. Two checks are the same if their
 * content is.
 *
 * @param text what must hold, as {@code add_check} takes it
 * @param tolerance the share of the rows that may violate it
 */
public record DeclaredCheck(TableName table, String text, @Nullable String name, double tolerance) {
  /** The same for the same table and text in every workspace, whatever the name and tolerance. */
  public String id() {
    return Json.hash(List.of(table, text)).substring(0, 12);
  }

  /** Its table, and the one that it refers to. A name that cannot be made out is no table's. */
  public List<TableName> tables() {
    return Stream.concat(
            Stream.of(table),
            Identifiers.split(text, Pattern.compile(" REFERENCES ")).stream()
                .skip(1)
                .map(target -> TableName.leading(target).orElse(new TableName("", target))))
        .toList();
  }

  /** What reports call it. */
  public String label() {
    return name == null ? text : name;
  }

  /** The statement that makes it, without a semicolon. */
  public String call() {
    return "CALL add_check("
        + Identifiers.literal(table.toString())
        + ", "
        + Identifiers.literal(text)
        + (name == null ? "" : ", name => " + Identifiers.literal(name))
        + (tolerance == 0
            ? ""
            : ", tolerance => "
                + BigDecimal.valueOf(tolerance).stripTrailingZeros().toPlainString())
        + ")";
  }
}
