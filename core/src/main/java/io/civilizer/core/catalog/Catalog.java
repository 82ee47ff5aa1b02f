package io.civilizer.core.catalog;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.Source;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.time.DateOrder;
import io.civilizer.core.type.Subtype;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * One statement's view of the sources. It asks a source at most once, and only if it must.
 * Thread-safe.
 */
public final class Catalog {
  private final Sources sources;
  private final Cancellation cancellation;
  private final Consumer<String> warnings;
  private final Map<String, SourceCall<List<TableName>>> listed;
  private final Map<String, Set<TableName>> members;
  private final Map<String, Map<TableName, TableName>> unlisted;
  private final Map<TableName, SourceCall<TableSchema>> described;
  private final Map<TableName, Confirmed> confirmed;
  private final Function<TableName, TableSchema> seen;

  private record Confirmed(String source, TableSchema table) {}

  public Catalog(Sources sources, Cancellation cancellation, Consumer<String> warnings) {
    this.sources = sources;
    this.cancellation = cancellation;
    this.warnings = warnings;
    listed = new ConcurrentHashMap<>();
    members = new ConcurrentHashMap<>();
    unlisted = new ConcurrentHashMap<>();
    described = new ConcurrentHashMap<>();
    confirmed = new ConcurrentHashMap<>();
    seen = this::stored;
  }

  private Catalog(Catalog shared, Function<TableName, TableSchema> seen) {
    sources = shared.sources;
    cancellation = shared.cancellation;
    warnings = shared.warnings;
    listed = shared.listed;
    members = shared.members;
    unlisted = shared.unlisted;
    described = shared.described;
    confirmed = shared.confirmed;
    this.seen = seen;
  }

  /** The same view of the sources, in which the function {@link #describe}s the tables. */
  public Catalog describedBy(Function<TableName, TableSchema> tables) {
    return new Catalog(this, tables);
  }

  public Sources sources() {
    return sources;
  }

  public List<TableName> tablesOf(String source) {
    List<TableName> tables = listing(source).answer(cancellation);
    unlisted.computeIfAbsent(source, name -> sources.get(name).unlistedNames());
    // Where two sources have one schema, the longer name owns it, and so do the decisions on it.
    List<String> rivals =
        sources.hiddenNames().stream()
            .filter(other -> other.length() > source.length() && mayHold(source, other))
            .toList();
    return rivals.isEmpty()
        ? tables
        : tables.stream()
            .filter(table -> rivals.stream().noneMatch(other -> mayHold(other, table.schema())))
            .toList();
  }

  /**
   * Whether the table is, or was, one of these sources'. Its schema tells, unless that could also
   * be a hidden or a removed source's, as {@code shop_eu} could beside {@code shop}. Then the table
   * counts only while a source lists it.
   */
  public boolean owns(TableName table) {
    List<String> owners = owners(table.schema());
    if (owners.isEmpty()) {
      return false;
    } else if (owners.get(0).equalsIgnoreCase(table.schema())
        && sources.hiddenNames().stream().noneMatch(other -> mayHold(other, table.schema()))) {
      return true;
    }
    try {
      return owners.contains(sourceOf(table));
    } catch (CivilizerException notListed) {
      cancellation.check();
      return false;
    }
  }

  /** What {@link #tablesOf}, which must have been asked, left out as empty files. */
  public List<TableName> emptyFilesOf(String source) {
    return unlistedNames(source).entrySet().stream()
        .filter(name -> name.getKey().equals(name.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Empty until the source has answered {@link #tablesOf}. */
  private Map<TableName, TableName> unlistedNames(String source) {
    return unlisted.getOrDefault(source, Map.of());
  }

  /** The tables of every source that answers. */
  public List<TableName> reachableTables() {
    return reachableTables(sources.names(), new ArrayList<>());
  }

  /** Asks the source about a table that it had before, which may spare listing its tables. */
  public void expect(TableName table, String source) {
    // A source with a longer name may have gained a table of this name.
    if (owners(table.schema()).indexOf(source) == 0) {
      Source store = sources.get(source);
      new SourceCall<>(() -> store.describeAgain(table, cancellation))
          .answer(cancellation)
          .ifPresent(schema -> confirmed.put(table, new Confirmed(source, schema)));
    }
  }

  /** The name of the source that holds the table. */
  public String sourceOf(TableName table) {
    Confirmed known = confirmed.get(table);
    if (known != null) {
      return known.source;
    }
    for (String source : owners(table.schema())) {
      // Set.copyOf is slow for names such as t1 to t999, whose hashes follow each other.
      if (members
              .computeIfAbsent(source, name -> ImmutableSet.copyOf(tablesOf(name)))
              .contains(table)
          || table.equals(unlistedNames(source).get(table))) {
        return source;
      }
    }
    throw new CivilizerException(
            SqlState.UNKNOWN_TABLE,
            "Table "
                + table
                + " no longer exists in its source. Run `civilizer index` to catch up.")
        .about(table.toString());
  }

  /** The table as queries see it: with each column as wide as its repairs need. */
  public TableSchema describe(TableName table) {
    return seen.apply(table);
  }

  /** See {@link Source#describeAll}. Each call asks the source, whose tables have been listed. */
  public Optional<Map<TableName, TableSchema>> describeAll(String source) {
    Source store = sources.get(source);
    return new SourceCall<>(() -> store.describeAll(cancellation)).answer(cancellation);
  }

  /** The table in its source's own types. */
  public TableSchema stored(TableName table) {
    Confirmed known = confirmed.get(table);
    if (known != null) {
      return known.table;
    }
    return described
        .computeIfAbsent(
            table,
            name -> {
              Source source = sources.get(sourceOf(name));
              return new SourceCall<>(() -> source.describe(name, cancellation));
            })
        .answer(cancellation);
  }

  /**
   * The decimal mark of the numbers in a column's text. A column of numbers that a repair has made
   * text has our own.
   */
  public TableSchema.DecimalMark decimalMark(ColumnName column) {
    TableSchema table = stored(column.table());
    int position = table.indexOf(column.column());
    return table
        .reading()
        .filter(reading -> position >= 0 && table.columns().get(position).type().isText())
        .map(TableSchema.Reading::decimalMark)
        .orElse(TableSchema.DecimalMark.POINT);
  }

  /** The order of the dates in a column's text. */
  public DateOrder dateOrder(ColumnName column) {
    return stored(column.table())
        .reading()
        .map(reading -> reading.dateOrders().getOrDefault(column.column(), DateOrder.UNKNOWN))
        .orElse(DateOrder.MDY);
  }

  /** For a column of a table that has been described. */
  public Subtype subtype(ColumnName column) {
    return sources.get(sourceOf(column.table())).subtype(column);
  }

  /** The table that {@code table} or {@code schema.table} names in SQL. */
  public TableName resolve(List<String> parts) {
    return resolve(parts, false);
  }

  /** The table that a function's argument names, where underscores do not matter either. */
  public TableName resolveLoosely(List<String> parts) {
    return resolve(parts, true);
  }

  private TableName resolve(List<String> parts, boolean loosely) {
    String subject = String.join(".", parts);
    String typed = parts.stream().map(Identifiers::display).collect(joining("."));
    if (parts.size() > 2) {
      throw new CivilizerException(
              SqlState.UNKNOWN_TABLE,
              "Unknown table " + typed + ": a name has at most two parts. Write source.table.")
          .about(subject);
    }
    String table = parts.get(parts.size() - 1);
    UnaryOperator<List<TableName>> matching =
        among ->
            loosely
                ? NameLookup.matchingLoosely(table, among, TableName::table)
                : NameLookup.matchingTyped(table, among, TableName::table);
    List<CivilizerException> failures = new ArrayList<>();
    List<TableName> tables;
    if (parts.size() == 1) {
      tables = withUnlisted(tablesForBareName(matching, failures));
    } else {
      String schema = parts.get(0);
      tables =
          NameLookup.matchingTyped(
              schema, withUnlisted(reachableTables(owners(schema), failures)), TableName::schema);
      if (tables.isEmpty()
          && failures.isEmpty()
          && NameLookup.matching(schema, sources.names(), name -> name).isEmpty()) {
        throw new CivilizerException(
                SqlState.UNKNOWN_SCHEMA,
                "Unknown table "
                    + typed
                    + ": there is no schema "
                    + Identifiers.display(schema)
                    + ". "
                    + NameLookup.suggestion(schema, sources.names()))
            .about(subject);
      }
    }
    List<TableName> found = meant(matching.apply(tables));
    if (found.size() == 1) {
      return found.get(0);
    }
    if (found.size() > 1) {
      throw new CivilizerException(
              SqlState.AMBIGUOUS,
              "Table name "
                  + typed
                  + " is ambiguous. Write one of: "
                  + found.stream().map(TableName::toString).collect(joining(", "))
                  + ".")
          .about(subject);
    }
    String remedy = NameLookup.suggestion(table, tables, TableName::table, "");
    if (remedy.isEmpty() && failures.isEmpty()) {
      String otherwise =
          sources.names().isEmpty()
              ? "Add a source with `civilizer add NAME LOCATION`."
              : "List the tables with SHOW TABLES.";
      remedy = NameLookup.suggestion(table, reachableTables(), TableName::table, otherwise);
    }
    if (!failures.isEmpty()) {
      CivilizerException failure = failures.get(0);
      throw parts.size() > 1
          ? failure
          : new CivilizerException(
                  failure.state(),
                  "Table "
                      + typed
                      + " is in no source that answers. "
                      + (remedy + " " + failure.getMessage()).strip(),
                  failure)
              .about(subject);
    }
    throw new CivilizerException(SqlState.UNKNOWN_TABLE, "Unknown table " + typed + ". " + remedy)
        .about(subject);
  }

  private List<TableName> withUnlisted(List<TableName> tables) {
    return Stream.concat(
            tables.stream(), unlisted.values().stream().flatMap(names -> names.keySet().stream()))
        .toList();
  }

  /** The tables that the names stand for. An empty file makes no table's name ambiguous. */
  private List<TableName> meant(List<TableName> names) {
    Map<TableName, TableName> others = new HashMap<>();
    unlisted.values().forEach(others::putAll);
    List<TableName> tables =
        names.stream()
            .filter(name -> !name.equals(others.get(name)))
            .map(name -> others.getOrDefault(name, name))
            .distinct()
            .toList();
    return tables.isEmpty() ? names : tables;
  }

  /**
   * The tables that a name without a schema is looked for among. A silent source is waited for only
   * if no other has the name, or if it had the name itself.
   */
  private List<TableName> tablesForBareName(
      UnaryOperator<List<TableName>> matching, List<CivilizerException> failures) {
    List<String> asked =
        sources.names().stream()
            .filter(name -> listed.containsKey(name) || !sources.listings(name).isDown())
            .toList();
    asked.forEach(this::listing);
    List<String> answering =
        asked.stream()
            .filter(name -> listing(name).await(TableListings.PATIENCE, cancellation))
            .toList();
    List<TableName> tables = reachableTables(answering, new ArrayList<>());
    if (matching.apply(withUnlisted(tables)).isEmpty()) {
      return reachableTables(sources.names(), failures);
    }
    for (String name : sources.names()) {
      if (!matching.apply(sources.listings(name).lastTables()).isEmpty()) {
        tables = Stream.concat(tables.stream(), tablesOf(name).stream()).distinct().toList();
      } else if (!answering.contains(name)) {
        warnings.accept(
            "Source " + name + " does not answer, so tables were looked for only in the others.");
      }
    }
    return tables;
  }

  private SourceCall<List<TableName>> listing(String source) {
    return listed.computeIfAbsent(source, name -> sources.listings(name).ask(cancellation));
  }

  /** The sources that may hold a schema, which is named NAME or NAME_schema; longest name first. */
  private List<String> owners(String schema) {

    return sources.names().stream()
        .filter(name -> mayHold(name, schema))
        .sorted(Comparator.comparingInt(String::length).reversed())
        .toList();
  }

  private static boolean mayHold(String source, String schema) {
    return (schema.toLowerCase(Locale.ROOT) + "_")
        .startsWith(source.toLowerCase(Locale.ROOT) + "_");
  }

  private List<TableName> reachableTables(List<String> among, List<CivilizerException> failures) {
    among.forEach(this::listing);
    List<TableName> tables = new ArrayList<>();
    for (String source : among) {
      try {
        tables.addAll(tablesOf(source));
      } catch (CivilizerException failure) {
        cancellation.check();
        failures.add(failure);
      }
    }
    return tables;
  }
}
