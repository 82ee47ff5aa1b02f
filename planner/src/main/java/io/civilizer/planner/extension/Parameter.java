package io.civilizer.planner.extension;

import io.civilizer.core.type.ColumnType;

/** A parameter of a table function or a procedure. */
public record Parameter(String name, ColumnType type, boolean isRequired) {
  public static Parameter required(String name, ColumnType type) {
    return new Parameter(name, type, true);
  }

  public static Parameter optional(String name, ColumnType type) {
    return new Parameter(name, type, false);
  }
}
