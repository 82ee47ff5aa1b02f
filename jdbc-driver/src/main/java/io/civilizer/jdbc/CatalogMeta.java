package io.civilizer.jdbc;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.RowCursor;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.extension.Columns;
import io.civilizer.planner.language.Vocabulary;
import io.civilizer.planner.session.Session;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.avatica.MetaImpl;
import org.jspecify.annotations.Nullable;

/**
 * Lists schemas, tables and columns for {@code DatabaseMetaData}. What cannot be read now is left
 * out.
 */
abstract class CatalogMeta extends MetaImpl {
  private static final String TABLE = "TABLE";
  private static final String VIEW = "VIEW";
  private static final String SYSTEM_TABLE = "SYSTEM TABLE";

  private record Listed(TableName name, String type, Supplier<List<Column>> columns) {}

  CatalogMeta(AvaticaConnection connection) {
    super(connection);
  }

  Session session() {
    return ((CivilizerConnection) connection).session;
  }

  @Override
  public MetaResultSet getSchemas(ConnectionHandle handle, @Nullable String catalog, Pat schemas) {
    return result(
        "TABLE_SCHEM, TABLE_CATALOG",
        sources ->
            Stream.concat(
                    sources.sources().names().stream(),
                    tables(sources, schemas, Pat.of(null)).map(table -> table.name().schema()))
                .filter(like(schemas))
                .distinct()
                .sorted()
                .map(schema -> Columns.row(schema, null)));
  }

  @Override
  public MetaResultSet getTableTypes(ConnectionHandle handle) {
    return result(
        "TABLE_TYPE",
        sources -> Stream.of(SYSTEM_TABLE, TABLE, VIEW).map(type -> Columns.row(type)));
  }

  @Override
  public MetaResultSet getTables(
      ConnectionHandle handle,
      @Nullable String catalog,
      Pat schemas,
      Pat tables,
      @Nullable List<String> types) {
    return result(
        "TABLE_CAT, TABLE_SCHEM, TABLE_NAME, TABLE_TYPE, REMARKS, TYPE_CAT, TYPE_SCHEM, TYPE_NAME,"
            + " SELF_REFERENCING_COL_NAME, REF_GENERATION",
        sources ->
            tables(sources, schemas, tables)
                .filter(table -> types == null || types.contains(table.type()))
                .sorted(Comparator.comparing(Listed::type))
                .map(
                    table ->
                        Columns.row(
                            null, table.name(), table.type(), null, null, null, null, null, null)));
  }

  @Override
  public MetaResultSet getColumns(
      ConnectionHandle handle, @Nullable String catalog, Pat schemas, Pat tables, Pat columns) {
    Predicate<String> wanted = like(columns);
    return result(
        "TABLE_CAT, TABLE_SCHEM, TABLE_NAME, COLUMN_NAME, DATA_TYPE INTEGER, TYPE_NAME, COLUMN_SIZE"
            + " INTEGER, BUFFER_LENGTH INTEGER, DECIMAL_DIGITS INTEGER, NUM_PREC_RADIX INTEGER,"
            + " NULLABLE INTEGER, REMARKS, COLUMN_DEF, SQL_DATA_TYPE INTEGER, SQL_DATETIME_SUB"
            + " INTEGER, CHAR_OCTET_LENGTH INTEGER, ORDINAL_POSITION INTEGER, IS_NULLABLE,"
            + " SCOPE_CATALOG, SCOPE_SCHEMA, SCOPE_TABLE, SOURCE_DATA_TYPE INTEGER,"
            + " IS_AUTOINCREMENT, IS_GENERATEDCOLUMN",
        sources ->
            tables(sources, schemas, tables)
                .flatMap(
                    table -> {
                      List<Column> all = readableColumns(table);
                      return IntStream.range(0, all.size())
                          .filter(index -> wanted.test(all.get(index).name()))
                          .mapToObj(
                              index -> {
                                ColumnType type = all.get(index).type();
                                return Columns.row(
                                    null,
                                    table.name().column(all.get(index).name()),
                                    Signatures.jdbcType(type),
                                    type.kind().name(),
                                    Signatures.precision(type),
                                    null,
                                    type.scale(),
                                    10,
                                    DatabaseMetaData.columnNullable,
                                    null,
                                    null,
                                    null,
                                    null,
                                    null,
                                    index + 1,
                                    "YES",
                                    null,
                                    null,
                                    null,
                                    null,
                                    "NO",
                                    "NO");
                              });
                    }));
  }

  private Stream<Listed> tables(Catalog sources, Pat schemas, Pat tables) {
    Predicate<String> schema = like(schemas);
    Predicate<String> table = like(tables);
    return Stream.concat(
            session().vocabulary().linkageTables().stream()
                .map(
                    builtIn ->
                        new Listed(
                            new TableName(Vocabulary.LINKAGE, builtIn.name()),
                            SYSTEM_TABLE,
                            builtIn::result)),
            Stream.concat(
                session().views().entrySet().stream()
                    .map(view -> new Listed(view.getKey(), VIEW, view.getValue())),
                sources.reachableTables().stream()
                    .map(name -> new Listed(name, TABLE, () -> sources.describe(name).columns()))))
        .filter(listed -> schema.test(listed.name().schema()) && table.test(listed.name().table()))
        .sorted(Comparator.comparing(Listed::name));
  }

  private static List<Column> readableColumns(Listed table) {
    try {
      return table.columns().get();
    } catch (CivilizerException unreadable) {
      // A query of the table tells why.
      return List.of();
    }
  }

  private static Predicate<String> like(Pat pattern) {
    if (pattern.s == null) {
      return name -> true;
    }
    String regex =
        Pattern.compile("(?s)\\\\?.")
            .matcher(pattern.s)
            .results()
            .map(MatchResult::group)
            .map(
                piece ->
                    piece.equals("%")
                        ? ".*"
                        : piece.equals("_")
                            ? "."
                            : Pattern.quote(
                                piece.length() > 1 && piece.startsWith("\\")
                                    ? piece.substring(1)
                                    : piece))
            .collect(joining());
    return Pattern.compile(regex, Pattern.DOTALL).asMatchPredicate();
  }

  private MetaResultSet result(String columns, Function<Catalog, Stream<Object[]>> rows) {
    try {
      List<Object[]> listed =
          SqlExceptions.unwrapping(() -> session().browse(sources -> rows.apply(sources).toList()));
      return MetaResultSet.create(
          connection.id,
          connection.createStatement().getId(),
          true,
          Signatures.result("", Columns.of(columns), RowCursor.of(listed), 0),
          Frame.EMPTY);
    } catch (SQLException failure) {
      // Avatica rethrows the cause of this as it is.
      throw new IllegalStateException(failure);
    }
  }
}
