package io.civilizer.runtime.catalog;

import com.google.common.collect.ImmutableMap;
import io.civilizer.core.name.Identifiers;
import io.civilizer.planner.language.BuiltIns;
import io.civilizer.planner.language.CatalogFacts;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers PostgreSQL's information functions from one statement's objects and settings. */
public final class SessionFacts implements CatalogFacts {
  /** The names of types in SQL, beside the one that PostgreSQL shows and the catalog's. */
  private static final Map<String, PgType> SYNONYMS =
      ImmutableMap.of(
          "int",
          PgType.INT4,
          "decimal",
          PgType.NUMERIC,
          "float",
          PgType.FLOAT8,
          "char",
          PgType.BPCHAR);

  private final PgObjects objects;
  private final ClientState client;

  public SessionFacts(PgObjects objects, ClientState client) {
    this.objects = objects;
    this.client = client;
  }

  @Override
  public Map<String, String> about(Topic topic) {
    return switch (topic) {
      case SESSION ->
          Map.of(
              "user",
              objects.user(),
              "database",
              PgObjects.DATABASE,
              "schema",
              "public",
              "schemas",
              "{public}",
              "version",
              "PostgreSQL " + client.settings().get("server_version") + " (Civilizer)",
              "pid",
              String.valueOf(client.processId()));
      case SETTING ->
          map(
              client.settings().entrySet().stream(),
              setting -> folded(setting.getKey()),
              Map.Entry::getValue);
      case REGCLASS_OID -> relationOids();
      case REGTYPE_OID -> typeOids();
      case REGPROC_OID -> routineOids();
      case REGNAMESPACE_OID -> oids(objects.schemas());
      case REGROLE_OID -> oids(Map.of(objects.user(), PgObjects.OWNER));
      case REGCLASS_NAME -> byOid(objects.relationOids(), objects::relationName);
      case REGTYPE_NAME ->
          map(
              Arrays.stream(PgType.values())
                  .flatMap(type -> Stream.of(type.oid(), type.arrayOid()))
                  .filter(oid -> oid != 0),
              String::valueOf,
              oid -> PgType.format(oid, PgType.NO_MODIFIER));
      case REGPROC_NAME -> byOid(objects.routines().allOids(), objects::routineName);
      case REGNAMESPACE_NAME ->
          map(
              objects.schemas().keySet().stream(),
              name -> String.valueOf(objects.schemaOid(name)),
              PgObjects::quoted);
      case REGROLE_NAME ->
          Map.of(String.valueOf(PgObjects.OWNER), PgObjects.quoted(objects.user()));
      case VISIBLE ->
          byOid(objects.relationOids(), oid -> Optional.of(String.valueOf(objects.isVisible(oid))));
      case CONSTRAINT_DEFINITION -> byOid(objects.constraintOids(), objects::constraintDefinition);
      case INDEX_DEFINITION -> indexDefinitions();
      case VIEW_DEFINITION ->
          byOid(
              objects.relations().stream().map(PgRelation::oid).toList(), objects::viewDefinition);
      case FUNCTION_ARGUMENTS -> byOid(objects.routineOids(), objects::routineArguments);
      case FUNCTION_RESULT -> byOid(objects.routineOids(), objects::routineResult);
      case OBJECT_DESCRIPTION ->
          map(
              objects.comments().filter(comment -> comment.column() == 0),
              comment -> String.valueOf(comment.oid()),
              PgObjects.Comment::text);
      case COLUMN_DESCRIPTION ->
          map(
              objects.comments(),
              comment -> comment.oid() + "." + comment.column(),
              PgObjects.Comment::text);
    };
  }

  @Override
  public String set(String setting, String value, boolean isLocal) {
    client.set(setting, value, isLocal);
    return client.settings().getOrDefault(setting, value);
  }

  private Map<String, String> relationOids() {
    Map<String, String> oids = new HashMap<>();
    objects
        .relationsAndIndexes()
        .forEach(
            relation -> {
              String oid = String.valueOf(relation.oid());
              boolean isVisible = objects.isVisible(relation.oid());
              for (String table : spellings(relation.name().table())) {
                spellings(relation.name().schema())
                    .forEach(schema -> put(oids, schema + "." + table, oid));
                if (isVisible) {
                  put(oids, table, oid);
                }
              }
            });
    return oids;
  }

  private Map<String, String> routineOids() {
    Map<String, String> oids = new HashMap<>();
    byOid(objects.routines().allOids(), objects::routineName)
        .forEach(
            (oid, name) -> {
              oids.put(name, oid);
              oids.put(BuiltIns.PG_CATALOG + "." + name, oid);
            });
    return oids;
  }

  private Map<String, String> indexDefinitions() {
    Map<String, String> definitions = new HashMap<>();
    objects
        .keys()
        .uniqueByIndex
        .forEach(
            (oid, key) -> {
              for (int column = 0; column <= key.columns().size(); column++) {
                definitions.put(
                    oid + "." + column, objects.indexDefinition(oid, column).orElseThrow());
              }
            });
    return definitions;
  }

  private static Map<String, String> typeOids() {
    Map<String, PgType> types = new HashMap<>();
    for (PgType type : PgType.values()) {
      types.put(type.typeName(), type);
      types.put(BuiltIns.PG_CATALOG + "." + type.typeName(), type);
      types.put(type.sqlName(), type);
    }
    types.putAll(SYNONYMS);
    Map<String, String> oids = new HashMap<>();
    types.forEach(
        (name, type) -> {
          oids.put(name, String.valueOf(type.oid()));
          if (type.arrayOid() != 0) {
            oids.put(name + "[]", String.valueOf(type.arrayOid()));
            oids.put("_" + type.typeName(), String.valueOf(type.arrayOid()));
          }
        });
    return oids;
  }

  private static Map<String, String> oids(Map<String, Long> named) {
    Map<String, String> oids = new HashMap<>();
    named.forEach(
        (name, oid) -> spellings(name).forEach(spelling -> put(oids, spelling, oid.toString())));
    return oids;
  }

  /** As in a query, a name is found in any letter case, unless another is written just so. */
  private static void put(Map<String, String> oids, String name, String oid) {
    oids.put(name, oid);
    oids.putIfAbsent(folded(name), oid);
  }

  private static List<String> spellings(String name) {
    return name.contains(".")
        ? List.of(Identifiers.quote(name))
        : List.of(name, Identifiers.quote(name));
  }

  private static Map<String, String> byOid(List<Long> oids, Function<Long, Optional<String>> fact) {
    Map<String, String> facts = new HashMap<>();
    oids.forEach(oid -> fact.apply(oid).ifPresent(found -> facts.put(oid.toString(), found)));
    return facts;
  }

  private static <T> Map<String, String> map(
      Stream<T> things, Function<T, String> key, Function<T, String> fact) {
    return things.collect(Collectors.toMap(key, fact));
  }

  private static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
