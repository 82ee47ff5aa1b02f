package io.civilizer.runtime.catalog;

import io.civilizer.core.time.Zones;
import io.civilizer.core.type.Interval;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The rows of the catalog's tables about the server, which no workspace changes. */
record ServerRows(CatalogTable table) {
  /** One class stands for the default order of every type. */
  static final long OPERATOR_CLASS = 10_000;

  private static final long DEFAULT_COLLATION = 100;

  static long collation(PgType type) {
    return type.category() == 'S' ? DEFAULT_COLLATION : 0;
  }

  static boolean isPassedByValue(int length) {
    return length > 0 && length <= Long.BYTES;
  }

  static String storage(int length) {
    return length == -1 ? "x" : "p";
  }

  Stream<CatalogTable.Row> types() {
    List<CatalogTable.Row> rows = new ArrayList<>();
    for (PgType type : PgType.values()) {
      boolean isPseudo = type.category() == 'P' || type == PgType.UNKNOWN;
      rows.add(
          type(type, type.length(), type.typeName())
              .with("oid", type.oid())
              .with("typname", type.typeName())
              .with("typtype", isPseudo ? "p" : "b")
              .with("typcategory", String.valueOf(type.category()))
              .with("typelem", type.vectorElement().map(PgType::oid).orElse(0))
              .with("typarray", type.arrayOid()));
      if (type.arrayOid() != 0) {
        rows.add(
            type(type, -1, "array_")
                .with("oid", type.arrayOid())
                .with("typname", "_" + type.typeName())
                .with("typtype", isPseudo ? "p" : "b")
                .with("typcategory", isPseudo ? "P" : "A")
                .with("typelem", type.oid()));
      }
    }
    return rows.stream();
  }

  Stream<CatalogTable.Row> databases() {
    return Stream.of(table.row().with("oid", 5).with("datname", PgObjects.DATABASE));
  }

  Stream<CatalogTable.Row> accessMethods() {
    return Stream.of(
        table.row().with("oid", RelationRows.HEAP).with("amname", "heap").with("amtype", "t"),
        table.row().with("oid", RelationRows.BTREE).with("amname", "btree").with("amtype", "i"));
  }

  Stream<CatalogTable.Row> operatorClasses() {
    return Stream.of(table.row().with("oid", OPERATOR_CLASS).with("opcname", "default_ops"));
  }

  Stream<CatalogTable.Row> collations() {
    return Stream.of(
        table
            .row()
            .with("oid", DEFAULT_COLLATION)
            .with("collname", "default")
            .with("collprovider", "d"),
        table
            .row()
            .with("oid", 950)
            .with("collname", "C")
            .with("collprovider", "c")
            .with("collcollate", "C")
            .with("collctype", "C"));
  }

  Stream<CatalogTable.Row> languages() {
    return Stream.of(table.row().with("oid", 12).with("lanname", "internal"));
  }

  Stream<CatalogTable.Row> tablespaces() {
    return Stream.of(table.row().with("oid", 1663).with("spcname", "pg_default"));
  }

  Stream<CatalogTable.Row> timeZones() {
    Instant now = Instant.now();
    return ZoneId.getAvailableZoneIds().stream()
        .map(name -> now.atZone(ZoneId.of(name)))
        .map(
            moment ->
                table
                    .row()
                    .with("name", moment.getZone().getId())
                    .with("abbrev", Zones.abbreviation(moment))
                    .with(
                        "utc_offset",
                        new Interval(
                            0, 0, TimeUnit.SECONDS.toMicros(moment.getOffset().getTotalSeconds())))
                    .with("is_dst", moment.getZone().getRules().isDaylightSavings(now)));
  }

  Stream<CatalogTable.Row> settings(Map<String, String> settings) {
    return settings.entrySet().stream()
        .map(
            setting ->
                table.row().with("name", setting.getKey()).with("setting", setting.getValue()));
  }

  private CatalogTable.Row type(PgType type, int length, String functions) {
    return table
        .row()
        .with("typlen", length)
        .with("typbyval", isPassedByValue(length))
        .with("typstorage", storage(length))
        .with("typcollation", collation(type))
        .with("typinput", PgRoutines.ofType(functions + "in"))
        .with("typoutput", PgRoutines.ofType(functions + "out"))
        .with("typreceive", PgRoutines.ofType(functions + "recv"))
        .with("typsend", PgRoutines.ofType(functions + "send"));
  }
}
