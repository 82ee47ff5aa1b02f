package io.civilizer.runtime.files;

import static io.civilizer.runtime.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.core.source.ColumnsNote;
import io.civilizer.core.type.Column;
import io.civilizer.core.workspace.TemporaryFiles;
import io.civilizer.runtime.TestWorkspace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileListingTest {
  private TestWorkspace workspace;
  private Path root;

  @BeforeEach
  void makeWorkspace(@TempDir Path folder) throws IOException {
    workspace = new TestWorkspace(folder);
    root = workspace.file("plain.csv", "n", "1").getParent();
  }

  @ParameterizedTest
  @CsvSource({
    "Delta,_delta_log/0.json",
    "Iceberg,metadata/v1.metadata.json",
    "Hudi,.hoodie/hoodie.properties"
  })
  void aLakeTableIsRefusedHoweverItIsReached(String format, String log) throws Exception {
    workspace.file("sales/" + log, "{\"a\": 1}");
    Path part = ParquetFixture.write(root.resolve("sales/year=2024/part-0.parquet"), 1);
    workspace.add("whole", root.resolve("sales").toString());
    workspace.add("slice", part.getParent().toString(), "union.sales=**");
    workspace.add("one", part.toString());
    workspace.add("united", root.toString(), "union.u=**/*.parquet");
    workspace.add("picked", root.toString(), "include=*.parquet", "exclude=_delta_log,metadata");
    for (String table :
        List.of(
            "files.sales",
            "whole.sales",
            "slice.sales",
            "\"one\".part_0",
            "united.u",
            "picked.sales")) {
      assertFails(() -> workspace.rows("SELECT * FROM " + table), "22000", format, "plain Parquet");
    }
    assertThat(tables("files")).containsExactlyInAnyOrder("plain", "sales");
    assertThat(tables("whole")).containsExactly("sales");
  }

  @Test
  void aFolderNamedMetadataIsNoIcebergTable() throws Exception {
    workspace.file("metadata/fields.json", "{\"a\": 1}");
    assertThat(tables("files")).containsExactlyInAnyOrder("plain", "metadata_fields");
  }

  @Test
  void partsWithoutAnExtensionCountAndUnfinishedOnesDoNot() throws Exception {
    for (String name :
        List.of(
            "part-0.parquet",
            "000000_0",
            "20240101_120000_00001_abcde_0f3c",
            "_tmp.part-1.parquet",
            "_metadata",
            "part-2.parquet.tmp")) {
      ParquetFixture.write(root.resolve("events").resolve(name), 1);
    }
    Files.createFile(root.resolve("events/_SUCCESS"));
    Files.createFile(root.resolve("events/part-3.parquet"));
    ParquetFixture.write(root.resolve("_lookup.parquet"), 7);
    workspace.add("united", root.toString(), "union.u=events/*");
    assertThat(tables("files")).containsExactlyInAnyOrder("plain", "events", "_lookup");
    assertThat(workspace.value("SELECT sum(n) FROM files.events")).isEqualTo("3");
    assertThat(workspace.value("SELECT sum(n) FROM united.u")).isEqualTo("3");
  }

  @Test
  void anEmptyFileIsNoTableButSaysWhy() throws Exception {
    Files.createFile(root.resolve("none.xlsx"));
    Files.createFile(root.resolve("void.zip"));
    Files.writeString(root.resolve("blank.csv"), "\uFEFF \r\n");
    Files.writeString(root.resolve("wide.json"), "\n", StandardCharsets.UTF_16);
    assertThat(tables("files")).containsExactly("plain");
    assertThat(workspace.index().tables()).isEqualTo(1);
    assertThat(
            workspace.rows("SELECT table_name FROM linkage.files WHERE detail LIKE '%is empty%'"))
        .containsExactlyInAnyOrder("none", "void", "blank", "wide");
    assertFails(() -> workspace.rows("SELECT * FROM blank"), "22000", "blank.csv", "is empty");
    workspace.add("united", root.toString(), "union.u=*.csv");
    assertThat(workspace.rows("SELECT * FROM u")).containsExactly("1|plain.csv");
  }

  @Test
  void surveysOutliveAConnectionAndFollowTheFile() throws Exception {
    workspace.file("api.json", "{\"data\": [{\"n\": 1}]}");
    assertThat(tables("files")).containsExactlyInAnyOrder("plain", "api", "api_data");
    Path stored =
        TemporaryFiles.list(workspace.folder.resolve(".civilizer/cache/surveys-1")).get(0).toPath();
    FileTime old = FileTime.fromMillis(1_000);
    Files.setLastModifiedTime(stored, old);
    assertThat(workspace.value("SELECT n, _parent_row FROM api_data")).isEqualTo("1|1");
    assertThat(Files.getLastModifiedTime(stored)).as("nothing was surveyed again").isEqualTo(old);

    workspace.file("api.json", "{\"rest\": [{\"n\": 1}]}");
    assertThat(tables("files")).containsExactlyInAnyOrder("plain", "api", "api_rest");
    Files.writeString(stored, "damaged");
    assertThat(tables("files")).containsExactlyInAnyOrder("plain", "api", "api_rest");
    TemporaryFiles.delete(stored.getParent());
    Files.createFile(stored.getParent());
    assertThat(tables("files")).containsExactlyInAnyOrder("plain", "api", "api_rest");
  }

  @Test
  void theColumnsOfManyFilesOutliveAnIndexAndFollowEachFile() throws Exception {
    for (int table = 0; table < 20; table++) {
      workspace.file("t" + table + ".csv", "day,price", "2024-01-31,1.25");
    }
    workspace.file("api.json", "{\"tags\": [\"a\"], \"data\": [{\"n\": 1}]}");
    workspace.settings("examine_rows: 1");
    String columns =
        "SELECT table_name, column_name, data_type, numeric_scale FROM information_schema.columns"
            + " WHERE table_schema = 'files'";
    Path folder = workspace.folder.resolve(".civilizer/cache/schemas-1");
    List<String> read = workspace.rows(columns);
    assertThat(folder).isNotEmptyDirectory();
    TemporaryFiles.delete(folder);

    workspace.index();
    Path stored = TemporaryFiles.list(folder).get(0).toPath();
    FileTime old = FileTime.fromMillis(1_000);
    Files.setLastModifiedTime(stored, old);
    assertThat(workspace.rows(columns)).isEqualTo(read).contains("t7|day|date|null");
    assertThat(Files.getLastModifiedTime(stored))
        .as("the stored schemas were right")
        .isEqualTo(old);

    Path changed = root.resolve("t7.csv");
    FileTime written = Files.getLastModifiedTime(changed);
    Files.writeString(changed, "day,price\n2024013100,1.25\n");
    Files.setLastModifiedTime(changed, written);
    List<String> after = workspace.rows(columns);
    assertThat(after).contains("t7|day|bigint|0", "t8|day|date|null").hasSameSizeAs(read);
    Files.writeString(stored, "damaged");
    assertThat(workspace.rows(columns)).isEqualTo(after);
  }

  @Test
  void aNoteOfColumnsCountsWhenItComesOrGoesWithoutItsFile() throws Exception {
    workspace.generate("t.csv", "n,code", 30_000, row -> row + ",7");
    workspace.settings("examine_rows: 1");
    Path file = root.resolve("t.csv");
    byte[] note =
        ColumnsNote.of(
            file, new ColumnsNote.Described(',', List.of(Column.whole("n"), Column.text("code"))));
    for (String type : List.of("bigint", "varchar", "bigint")) {
      if (type.equals("varchar")) {
        Files.write(ColumnsNote.beside(file), note);
      } else {
        Files.deleteIfExists(ColumnsNote.beside(file));
      }
      workspace.index();
      assertThat(
              workspace.value(
                  "SELECT lower(data_type) FROM linkage.columns WHERE column_name = 'code'"))
          .isEqualTo(type);
      assertThat(
              workspace.value(
                  "SELECT data_type FROM information_schema.columns WHERE table_name = 't' AND"
                      + " column_name = 'code'"))
          .matches(type.equals("bigint") ? type : "text|character varying");
    }
  }

  private List<String> tables(String source) throws SQLException {
    return workspace.rows(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = '" + source + "'");
  }
}
