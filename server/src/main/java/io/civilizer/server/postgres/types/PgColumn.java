package io.civilizer.server.postgres.types;

import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Subtype;
import io.civilizer.runtime.catalog.PgType;
import java.util.stream.Stream;

/** A result's column, as a RowDescription has it. {@code length} and {@code modifier} may be -1. */
public record PgColumn(String name, int oid, int length, int modifier) {
  public static PgColumn of(Column column, Subtype json) {
    ColumnType type = column.type();
    PgType element = PgType.of(type, json);
    return new PgColumn(
        column.name(),
        element.oidFor(type),
        type.kind() == ColumnType.Kind.ARRAY ? -1 : element.length(),
        PgType.modifierOf(type));
  }

  /** psqlODBC and DBeaver read an index's columns only from a vector, and not from an array. */
  public static PgColumn vector(Column column) {
    return Stream.of(PgType.INT2VECTOR, PgType.OIDVECTOR)
        .filter(
            type ->
                column
                    .type()
                    .equals(ColumnType.arrayOf(type.vectorElement().orElseThrow().columnType())))
        .map(type -> new PgColumn(column.name(), type.oid(), type.length(), PgType.NO_MODIFIER))
        .findFirst()
        .orElseGet(() -> of(column, Subtype.NONE));
  }

  public static PgColumn text(String name) {
    return of(Column.text(name), Subtype.NONE);
  }
}
