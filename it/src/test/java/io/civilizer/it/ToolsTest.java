package io.civilizer.it;

import static io.civilizer.cli.Commands.command;
import static io.civilizer.cli.Commands.succeed;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import io.civilizer.cli.Program;
import io.civilizer.core.workspace.TemporaryFiles;
import io.civilizer.runtime.TestWorkspace;
import java.io.File;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import javax.xml.parsers.DocumentBuilderFactory;
import org.assertj.core.api.SoftAssertions;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/**
 * What BI tools see of a workspace over PostgreSQL, MongoDB and a spreadsheet, none of which
 * declares a key.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Tag("packaged")
class ToolsTest {
  private static final String DRIVER =
      Program.CHECKOUT.resolve("jdbc-driver/target/civilizer-jdbc.jar").toString();
  private static final List<String> LINKS =
      List.of(
          "shop.order_items.buyer_id>files.buyers.id",
          "shop.order_items.review_id>site.reviews._id");

  private TestWorkspace workspace;
  private Connection connection;
  private DatabaseMetaData metadata;

  @BeforeAll
  void load(@TempDir Path folder) throws Exception {
    workspace = new TestWorkspace(folder);
    Postgres postgres = new Postgres();
    postgres.execute(
        "CREATE TABLE order_items AS SELECT 5000 + i AS id, 101 + i % 40 AS buyer_id, 2001 + i % 50"
            + " AS review_id, (i % 9 / 4.0)::numeric(6, 2) AS amount FROM generate_series(1, 200)"
            + " i; CREATE TABLE \"orderXitems\" (x int); CREATE VIEW failing AS SELECT 1 / (id -"
            + " id) AS n FROM order_items");
    Mongo mongo = new Mongo();
    mongo.generate("reviews", 50, id -> new Document("_id", 2000 + id).append("stars", 1 + id % 5));
    workspace.file("notes.csv", "note", "none");
    try (OutputStream out = Files.newOutputStream(folder.resolve("files/buyers.xlsx"));
        org.dhatim.fastexcel.Workbook book =
            new org.dhatim.fastexcel.Workbook(out, "test", "1.0")) {
      var sheet = book.newWorksheet("buyers");
      sheet.value(0, 0, "id");
      sheet.value(0, 1, "city");
      for (int row = 1; row <= 40; row++) {
        sheet.value(row, 0, 100 + row);
        sheet.value(row, 1, "City " + row % 4);
      }
    }
    succeed(workspace, "add", "shop", postgres.url());
    succeed(workspace, "add", "site", mongo.url());
    assertThat(command(workspace, "index").err()).contains("shop.failing", "2 foreign keys");
    connection = workspace.connect();
    metadata = connection.getMetaData();
  }

  @AfterAll
  void close() throws SQLException {
    if (connection != null) {
      connection.close();
    }
  }

  private static List<String> links(ResultSet keys) throws SQLException {
    List<String> links = new ArrayList<>();
    while (keys.next()) {
      links.add(end(keys, "FK") + ">" + end(keys, "PK"));
    }
    return links;
  }

  private static String end(ResultSet key, String side) throws SQLException {
    return key.getString(side + "TABLE_SCHEM")
        + "."
        + key.getString(side + "TABLE_NAME")
        + "."
        + key.getString(side + "COLUMN_NAME");
  }

  @Test
  void theDiscoveredKeysAreTheMetadatas() throws SQLException {
    assertThat(TestWorkspace.rows(metadata.getPrimaryKeys(null, "files", "buyers")))
        .containsExactly("null|files|buyers|id|1|buyers_pkey");
    assertThat(links(metadata.getImportedKeys(null, "shop", "order_items"))).isEqualTo(LINKS);
    assertThat(links(metadata.getExportedKeys(null, null, "reviews")))
        .containsExactly(LINKS.get(1));
    assertThat(
            links(metadata.getCrossReference(null, "files", "buyers", null, "shop", "order_items")))
        .containsExactly(LINKS.get(0));
    assertThat(
            links(metadata.getCrossReference(null, "shop", "order_items", null, "files", "buyers")))
        .isEmpty();
    assertThat(TestWorkspace.rows(metadata.getIndexInfo(null, "site", "reviews", true, true)))
        .singleElement()
        .asString()
        .contains("false|null|reviews_pkey|3|1|_id");
    assertThat(TestWorkspace.rows(metadata.getBestRowIdentifier(null, "files", "buyers", 0, true)))
        .singleElement()
        .asString()
        .startsWith("0|id|");
    assertThat(
            workspace.rows(
                """
                SELECT f.table_schema || '.' || f.table_name || '.' || f.column_name || '>' || p.table_schema || '.' || p.table_name || '.' || p.column_name
                FROM information_schema.referential_constraints r
                JOIN information_schema.key_column_usage f ON f.constraint_schema = r.constraint_schema AND f.constraint_name = r.constraint_name
                JOIN information_schema.key_column_usage p ON p.constraint_schema = unique_constraint_schema AND p.constraint_name = unique_constraint_name AND p.ordinal_position = f.position_in_unique_constraint
                ORDER BY 1
                """))
        .isEqualTo(LINKS);
    assertThat(
            workspace.value(
                "SELECT data_type, numeric_precision, numeric_scale FROM INFORMATION_SCHEMA.COLUMNS"
                    + " WHERE column_name = 'amount'"))
        .isEqualTo("numeric|6|2");
    for (String table :
        workspace.rows(
            "SELECT table_name FROM information_schema.tables WHERE table_schema ="
                + " 'information_schema' AND table_name NOT IN ('views', 'sequences',"
                + " 'check_constraints')")) {
      assertThat(workspace.rows("SELECT * FROM information_schema." + table))
          .as(table)
          .isNotEmpty();
    }
  }

  @Test
  void everyMethodOfTheMetadataAnswers() throws Exception {
    Map<Class<?>, Object> arguments =
        Map.of(int.class, ResultSet.TYPE_FORWARD_ONLY, boolean.class, true);
    for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
      Object answer =
          method.invoke(
              metadata, Stream.of(method.getParameterTypes()).map(arguments::get).toArray());
      assertThat(answer instanceof ResultSet rows ? TestWorkspace.rows(rows) : answer)
          .as(method.getName())
          .isNotNull();
    }
    assertThat(
            TestWorkspace.rows(
                metadata.getTables(null, "shop", "order_items", new String[] {"TABLE"})))
        .hasSize(2);
    assertThat(TestWorkspace.rows(metadata.getTables(null, "shop", "order\\_items", null)))
        .hasSize(1);
    assertThat(TestWorkspace.rows(metadata.getProcedureColumns(null, null, "repair", "%")))
        .map(row -> row.substring(row.lastIndexOf("null|") + "null|".length()))
        .containsExactly("1|NO|repair", "2|NO|repair", "3|YES|repair");
    assertThat(TestWorkspace.rows(metadata.getFunctionColumns(null, null, "search", "top")))
        .singleElement()
        .asString()
        .endsWith("|2|YES|search");
  }

  @Test
  void eachListedEscapeRuns() throws SQLException {
    Map<String, String> arguments =
        ImmutableMap.<String, String>builder()
            .put("ATAN2", "1, 2")
            .put("MOD", "3, 2")
            .put("POWER", "2, 3")
            .put("ROUND", "1.25, 1")
            .put("CONCAT", "'a', 'b'")
            .put("LEFT", "'ab', 1")
            .put("RIGHT", "'ab', 1")
            .put("LOCATE", "'b', 'ab'")
            .put("REPLACE", "'a', 'a', 'b'")
            .put("SUBSTRING", "'abc', 2, 1")
            .put("CURDATE", "")
            .put("NOW", "")
            .buildOrThrow();
    SoftAssertions all = new SoftAssertions();
    Map.of(
            metadata.getNumericFunctions(),
            "1",
            metadata.getStringFunctions(),
            "'a'",
            metadata.getTimeDateFunctions(),
            "{ts '2020-02-03 04:05:06'}",
            metadata.getSystemFunctions(),
            "NULL, 1")
        .forEach(
            (names, usual) -> {
              for (String name : Splitter.on(',').split(names)) {
                all.assertThatCode(
                        () ->
                            assertThat(
                                    TestWorkspace.rows(
                                        connection,
                                        "SELECT {fn "
                                            + name
                                            + "("
                                            + arguments.getOrDefault(name, usual)
                                            + ")}"))
                                .doesNotContain("null"))
                    .as(name)
                    .doesNotThrowAnyException();
              }
            });
    all.assertAll();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM failing WHERE 1=0",
        "SELECT * FROM (SELECT n FROM failing ORDER BY 1) q WHERE (0 = 1) AND n > 0",
        "WITH q AS (TABLE failing) SELECT * FROM q LIMIT 0",
        "SELECT * FROM errors('failing') WHERE false",
        "SELECT * FROM compose('buyers.city, reviews.stars') WHERE 1 <> 1"
      })
  void aProbeForColumnsReadsNoSource(String probe) throws SQLException {
    assertThat(workspace.rows(probe)).isEmpty();
    assertThat(workspace.plan(probe)).doesNotContain("PostgreSQL", "MongoDB", "files");
  }

  @Test
  void whatStandsBesideAProbeIsStillRead() throws SQLException {
    assertThat(
            workspace.value(
                "SELECT count(*), (SELECT count(*) FROM reviews) FROM reviews WHERE 1 = 0"))
        .isEqualTo("0|50");
    assertThat(
            workspace.value(
                "WITH q AS (TABLE reviews) SELECT count(*) FROM q a LEFT JOIN (SELECT * FROM q"
                    + " WHERE false) b ON true"))
        .isEqualTo("50");
  }

  @Test
  void schemaSpyDrawsTheDiscoveredRelationships(@TempDir Path out) throws Exception {
    Files.writeString(
        out.resolve("civilizer.properties"),
        """
        description=Civilizer
        driver=io.civilizer.jdbc.Driver
        connectionSpec=jdbc:civilizer:<db>
        """);
    Program.run(
        out,
        Program.JAVA,
        "-XX:TieredStopAtLevel=1",
        "-jar",
        Program.CHECKOUT.resolve("it/target/dependency/schemaspy-app.jar").toString(),
        "-t",
        "civilizer.properties",
        "-dp",
        DRIVER,
        "-db",
        workspace.folder.toString(),
        "-u",
        "analyst",
        "-cat",
        "%",
        "-s",
        "shop",
        "-vizjs",
        "-noimplied",
        "-norows",
        "-o",
        "site");
    NodeList parents =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(
                TemporaryFiles.list(out.resolve("site")).stream()
                    .filter(file -> file.getName().endsWith(".xml"))
                    .findFirst()
                    .orElseThrow())
            .getElementsByTagName("parent");
    assertThat(
            IntStream.range(0, parents.getLength())
                .mapToObj(index -> (Element) parents.item(index))
                .map(
                    parent ->
                        "shop."
                            + ((Element) parent.getParentNode().getParentNode())
                                .getAttribute("name")
                            + "."
                            + ((Element) parent.getParentNode()).getAttribute("name")
                            + ">"
                            + parent.getAttribute("schema")
                            + "."
                            + parent.getAttribute("table")
                            + "."
                            + parent.getAttribute("column")))
        .containsExactlyInAnyOrderElementsOf(LINKS);
    assertThat(out.resolve("site/diagrams/summary/relationships.real.large.dot"))
        .content()
        .containsPattern("buyer_id.* -> .*buyers")
        .containsPattern("review_id.* -> .*reviews");
  }

  /** The host has its own SQLite and DuckDB, whose native libraries it loads first. */
  @Test
  void sqllineRunsTheJarBesideOtherCopiesOfItsLibraries(@TempDir Path folder) throws Exception {
    try (JarFile jar = new JarFile(DRIVER)) {
      assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          .allMatch(
              name ->
                  name.startsWith("civilizer-isolated/") || name.startsWith("io/civilizer/jdbc/"));
    }
    Files.writeString(
        folder.resolve("script.sql"),
        "!connect jdbc:sqlite::memory: u p\n"
            + "!connect jdbc:duckdb: \"\" \"\"\n"
            + "!connect jdbc:civilizer:"
            + workspace.folder
            + " analyst p\n"
            + "!importedkeys order_items\n"
            + "SELECT city, sum(stars) FROM compose('buyers.city, reviews.stars') GROUP BY 1 ORDER"
            + " BY 1 LIMIT 1;\n");
    String host =
        Splitter.on(File.pathSeparatorChar)
            .splitToStream(System.getProperty("java.class.path"))
            .filter(
                jar ->
                    jar.matches(
                        ".*/(sqlline|jline|jansi|jna|sqlite-jdbc|duckdb_jdbc|guava|slf4j)[^/]*\\.jar"))
            .collect(joining(File.pathSeparator));
    assertThat(
            Program.run(
                folder,
                Program.JAVA,
                "-XX:TieredStopAtLevel=1",
                "-Duser.home=" + folder,
                "-cp",
                host + File.pathSeparator + DRIVER,
                "sqlline.SqlLine",
                "--outputformat=csv",
                "--run=script.sql"))
        .contains("'files','buyers','id'", "'site','reviews','_id'", "'City 0','75'");
  }
}
