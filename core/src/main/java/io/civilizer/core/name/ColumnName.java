package io.civilizer.core.name;

/** A column, spelled exactly as its source spells it. */
public record ColumnName(TableName table, String column) {
  @Override
  public String toString() {
    return table + "." + Identifiers.display(column);
  }
}
