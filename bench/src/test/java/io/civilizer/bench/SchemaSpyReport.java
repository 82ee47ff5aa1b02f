package io.civilizer.bench;

import static java.util.stream.Collectors.joining;

import io.civilizer.cli.Program;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** What SchemaSpy writes about a database that it takes for PostgreSQL's, through pgjdbc. */
final class SchemaSpyReport {
  /** It runs no query of ours, so these are all the steps that it can take. */
  static final Set<String> STEPS =
      Set.of("schemas", "tables", "columns", "primary key", "foreign key");

  private SchemaSpyReport() {}

  /**
   * It finds the schemas itself, and guesses no key from names. The module {@code it} copies its
   * jar.
   */
  static List<String> command(String host, int port, Path site) throws URISyntaxException {
    Path driver =
        Path.of(
            org.postgresql.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    return List.of(
        Program.JAVA,
        "-jar",
        Program.CHECKOUT.resolve("it/target/dependency/schemaspy-app.jar").toString(),
        "-t",
        "pgsql11",
        "-dp",
        driver.toString(),
        "-host",
        host,
        "-port",
        String.valueOf(port),
        "-db",
        "civilizer",
        "-u",
        "bench",
        "-all",
        "-schemaSpec",
        "crm|files|stock",
        "-noimplied",
        "-nohtml",
        "-o",
        site.toString());
  }

  static Map<String, String> answers(Path site) throws XPathExpressionException {
    List<String> schemas = new ArrayList<>();
    for (String schema : List.of("crm", "files", "stock")) {
      schemas.add(find(site, schema, "/database/@schema"));
    }
    return Map.of(
        "schemas",
        String.join(";", schemas),
        "tables",
        find(site, "files", "//table/@name"),
        "columns",
        find(site, "files", "//table/column/@name"),
        "primary key",
        find(site, "files", "//primaryKey/@column"),
        "foreign key",
        String.join(
            ",",
            find(site, "files", "//column[parent]/@name"),
            find(site, "files", "//parent/@schema"),
            find(site, "files", "//parent/@table")));
  }

  private static String find(Path site, String schema, String path)
      throws XPathExpressionException {
    Path file = site.resolve(schema).resolve("civilizer." + schema + ".xml");
    if (!Files.exists(file)) {
      return "";
    }
    NodeList found =
        (NodeList)
            XPathFactory.newInstance()
                .newXPath()
                .evaluate(path, new InputSource(file.toUri().toString()), XPathConstants.NODESET);
    return IntStream.range(0, found.getLength())
        .mapToObj(index -> found.item(index).getNodeValue())
        .collect(joining(";"));
  }
}
