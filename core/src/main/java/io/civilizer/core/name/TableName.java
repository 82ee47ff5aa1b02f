package io.civilizer.core.name;

/** A table, spelled exactly as its source spells it. */
public record TableName(String schema, String table) implements Comparable<TableName> {
  public ColumnName column(String column) {
    return new ColumnName(this, column);
  }

  @Override
  public int compareTo(TableName other) {
    int bySchema = schema.compareTo(other.schema);
    return bySchema != 0 ? bySchema : table.compareTo(other.table);
  }

  @Override
  public String toString() {
    return Identifiers.display(schema) + "." + Identifiers.display(table);
  }
}
