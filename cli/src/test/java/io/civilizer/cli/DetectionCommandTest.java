package io.civilizer.cli;

import static io.civilizer.cli.Commands.succeed;
import static io.civilizer.planner.routine.RowFunction.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.civilizer.runtime.cleaning.DetectionFixture;
import java.util.List;
import org.junit.jupiter.api.Test;

class DetectionCommandTest extends DetectionFixture {

  @Test
  void aTableLargerThanItsSampleIsExaminedInEveryRowOnFirstUse() throws Exception {
    table(
        6_000,
        5_987,
        row -> List.of(row.get(0), "Jakarda", row.get(2), "7000000", row.get(4), row.get(5)));
    workspace.settings("sample_rows: 300", "examine_rows: 1000");
    assertThat(succeed(workspace, "index").err())
        .contains("Not examined for errors yet: 1 large table");
    assertThat(workspace.value("SELECT cleanliness FROM linkage.tables")).isEqualTo("1");
    assertThat(workspace.value("SELECT is_examined FROM linkage.tables")).isEqualTo("false");
    assertThat(workspace.rows(FLAGGED))
        .containsExactlyInAnyOrder("5987|city|Jakarta", "5987|weight|70.0");
    assertThat(workspace.value("SELECT cleanliness < 1 AND is_examined FROM linkage.tables"))
        .isEqualTo("true");
  }
}
