package io.civilizer.runtime.files;

import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Parquet copy has the values that its file spells, whoever converts them. */
class ConvertedCopiesTest {
  private static final int ROWS = 12_600;
  private static final String QUERY = "SELECT a, b, c, count(*) FROM t GROUP BY 1, 2, 3 ORDER BY 1";

  @TempDir Path folder;

  @Test
  void decimalCommasAndGroupsOfDigits() throws Exception {
    assertCopied(
        List.of("-1.234,5;1,234.5;1,5E+3", ",25;12,34,567;2", "\"7\";;-0,5e-1"),
        "-1234.50|1234.5|1500|4200",
        "0.25|1234567.0|2|4200",
        "7.00|null|-0.05|4200");
  }

  @Test
  void spellingsThatOnlyTheReaderKnows() throws Exception {
    assertCopied(
        List.of("(1.234,5);31.01.2024;\"a \"\"é\"\"\n😀\"", "2 €; 1.2.2024; x", "3;n/a;"),
        "-1234.5|2024-01-31|a \"é\"\n😀|4200",
        "2.0|2024-02-01| x|4200",
        "3.0|null|null|4200");
  }

  private void assertCopied(List<String> lines, String... expected) throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.generate("t.csv", "id;a;b;c", ROWS, row -> row + ";" + lines.get(row % lines.size()));
    assertThat(workspace.plan(QUERY)).contains("Parquet copy");
    assertThat(workspace.rows(QUERY)).containsExactly(expected);
    assertThat(workspace.rows("SELECT id FROM t").stream().map(Integer::valueOf)).isSorted();
  }
}
