package io.civilizer.cli;

import static io.civilizer.cli.Commands.command;
import static io.civilizer.cli.Commands.succeed;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GraphFormatsTest {
  private TestWorkspace workspace;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    workspace = new TestWorkspace(folder);
    workspace.generate("buyers.csv", "id,zip", 100, id -> (500 + id) + "," + (10_000 + id % 9));
    workspace.generate(
        "<b>\"sales&.csv",
        "sale,buyer_id,amount",
        300,
        id -> "S" + (1000 + id) + "," + (501 + id % 90) + "," + id % 7);
    assertThat(command(workspace, "report").err()).contains("civilizer index");
    succeed(workspace, "index");
  }

  @Test
  void theGraphIsExportedWithItsNamesEscaped() throws Exception {
    assertThat(succeed(workspace, "report", "--format", "dot").out())
        .contains("\"files.\\\"<b>\\\"\\\"sales&\\\"\" -> \"files.buyers\"", "label=\"buyer_id\"");
    Path file = workspace.folder.resolve("graph.graphml");
    succeed(workspace, "report", "-o", file.toString());
    var edges =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(file.toFile())
            .getElementsByTagName("edge");
    assertThat(edges.getLength()).isOne();
    assertThat(edges.item(0).getAttributes().getNamedItem("source").getNodeValue())
        .isEqualTo("files.\"<b>\"\"sales&\"");
    assertThat(file)
        .content()
        .contains("attr.name=\"weight\" attr.type=\"double\"", ">300</data>", ">buyer_id</data>");
  }

  @Test
  void aBackslashALineBreakOrAControlCharacterBreaksNoGraphFormat() throws Exception {
    Path database = workspace.folder.resolve("odd.db");
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database);
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE TABLE \"a\n\1\\\" (id INT PRIMARY KEY, \"up\\\" INT REFERENCES \"a\n\1\\\")");
    }
    succeed(workspace, "add", "odd", "jdbc:sqlite:" + database);
    succeed(workspace, "index");
    assertThat(succeed(workspace, "report", "--format", "dot").out())
        .contains("\"odd.\\\"a&#10;\1\\\\\\\"\" -> ", "up\\\\");
    Path file = workspace.folder.resolve("graph.graphml");
    succeed(workspace, "report", "-o", file.toString());
    var nodes =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(file.toFile())
            .getElementsByTagName("node");
    assertThat(nodes.item(2).getAttributes().getNamedItem("id").getNodeValue())
        .isEqualTo("odd.\"a\n\uFFFD\\\"");
  }
}
