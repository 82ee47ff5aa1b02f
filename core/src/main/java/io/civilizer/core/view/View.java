package io.civilizer.core.view;

import io.civilizer.core.name.TableName;
import java.util.Map;

/**
 * A named query, with the choices that were made for it when it was created. They keep its meaning
 * when another source gains a table of the same name, or another join path becomes better.
 *
 * @param tables what each table's name in the definition stood for, by its line and column
 * @param choices the join path of each {@code compose}, likewise
 */
public record View(
    String name, String definition, Map<String, TableName> tables, Map<String, String> choices) {
  /** The schema that views live in. */
  public static final String SCHEMA = "workspace";

  public TableName tableName() {
    return new TableName(SCHEMA, name);
  }

  /** Whether it reads the other view directly. */
  public boolean reads(View other) {
    return tables.containsValue(other.tableName());
  }
}
