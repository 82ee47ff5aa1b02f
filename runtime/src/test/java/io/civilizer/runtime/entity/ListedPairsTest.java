package io.civilizer.runtime.entity;

import static io.civilizer.runtime.TestWorkspace.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListedPairsTest {
  @Test
  void anAnswerOnAKeyOrNumberThatHasPassedToAnotherRowIsRefusedOnce(@TempDir Path folder)
      throws Exception {
    TestWorkspace workspace = new TestWorkspace(folder);
    workspace.generate("a.csv", "id,name", 30, id -> id + "," + name(id));
    workspace.generate("b.csv", "id,name", 30, id -> id + "," + name(id));
    workspace.index();
    assertThat(workspace.rows("SELECT left_file_row FROM matches('a', 'b', 'name')"))
        .contains("3", "4");
    workspace.generate("a.csv", "id,name", 30, id -> id + "," + name(id + 1));

    for (String call :
        List.of("same_entity('a', '{\"id\":3}', 'b', 3)", "different_entity('a', 4, 'b', 4)")) {
      assertFails(() -> workspace.call(call), "55000", "since it was listed");
      workspace.call(call);
    }
    assertThat(workspace.rows("SELECT is_same FROM linkage.pair_answers")).hasSize(2);
  }

  @Test
  void aNameIsPairedWithItsPartsAndNotWithAnAddressThatHoldsIt(@TempDir Path folder)
      throws Exception {
    Customers customers = new Customers(folder);
    customers.crm.add(Customers.inCrm(4));
    customers.export();
    String matches = "SELECT count(*) FROM matches('customers', 'buyers')";
    assertThat(customers.workspace.run(matches))
        .contains("'name = first + last, email = mail, city = town");
    assertThat(customers.workspace.value(matches)).isEqualTo("31");
  }

  private static String name(int id) {
    String letters =
        BaseEncoding.base32()
            .encode(Hashing.sha256().hashInt(id).asBytes())
            .replaceAll("[^A-Z]", "");
    return letters.substring(0, 7) + " " + letters.substring(7, 15);
  }
}
