package io.civilizer.runtime.entity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.civilizer.runtime.TestWorkspace;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Person 2 has three records: rows 3 and 61 of the customers, and row 29 of the buyers. */
class MergeAndSplitTest {
  private TestWorkspace workspace;

  @BeforeEach
  void createEntity(@TempDir Path folder) throws Exception {
    Customers people = new Customers(folder);
    people.crm.add(Customers.inCrm(2).replace("Oxford", "Oxford City"));
    people.export();
    workspace = people.workspace;
    people.create();
  }

  @Test
  void aSplitTakesTheRecordOutAndOneUndoPutsItBack() throws Exception {
    String id = idOf(3);
    workspace.call("split_entity('customer', " + id + ", 'customers', '61')");
    assertThat(fellowsOf(61)).containsExactly("customers|61");
    assertThat(fellowsOf(3)).containsExactly("buyers|29", "customers|3");
    assertThat(workspace.rows("SELECT kind FROM linkage.history ORDER BY action_id"))
        .containsExactly("create_entity", "split_entity");

    workspace.call("undo()");
    assertThat(fellowsOf(61)).containsExactly("buyers|29", "customers|3", "customers|61");
    assertThat(idOf(61)).isEqualTo(id);
  }

  @Test
  void aMergeAndASplitOverruleEachOther() throws Exception {
    workspace.call("split_entity('customer', " + idOf(3) + ", 'customers', 61)");
    workspace.call("merge_entities('customer', " + idOf(3) + ", " + idOf(61) + ")");
    assertThat(fellowsOf(61)).containsExactly("buyers|29", "customers|3", "customers|61");

    // Every answer of this merge names row 2, and the others must stay together without it.
    workspace.call("merge_entities('customer', " + idOf(2) + ", " + idOf(4) + ")");
    workspace.call("merge_entities('customer', " + idOf(2) + ", " + idOf(6) + ")");
    workspace.call("split_entity('customer', " + idOf(2) + ", 'customers', 2)");
    assertThat(fellowsOf(2)).containsExactly("customers|2");
    assertThat(fellowsOf(4)).containsExactly("customers|4", "customers|6");
  }

  @Test
  void aRecordOfAnotherRowIsRefused() throws Exception {
    String id = idOf(3);
    assertThatThrownBy(() -> workspace.call("split_entity('customer', " + id + ", 'customers', 5)"))
        .hasMessageContaining("it is none of its records");
    assertThatThrownBy(() -> workspace.call("merge_entities('customer', " + id + ", 7)"))
        .hasMessageContaining("Entity customer has no row 7.");
  }

  @Test
  void aRowIsExplainedByItsCellsAndReasons() throws Exception {
    workspace.call("set_survivor('customer', 'city', 'longest')");
    String call = "('customer', " + idOf(3) + ")";
    assertThat(
            workspace.rows(
                "SELECT record_number, source_columns, cell_value, is_chosen, rule FROM"
                    + " entity_cells"
                    + call
                    + " WHERE column_name = 'city' ORDER BY 1"))
        .containsExactly(
            "1|city|Oxford|false|longest",
            "2|city|Oxford City|true|longest",
            "3|town|Oxford|false|longest");
    assertThat(
            workspace.rows(
                "SELECT record_number, reason FROM entity_reasons"
                    + call
                    + " WHERE partner_number = 2"))
        .containsExactly("1|Equal: name, email, updated. Similar: city.");
    assertThat(workspace.value("SELECT count(*) FROM entity_reasons" + call)).isEqualTo("2");
    assertThat(
            workspace.value(
                "SELECT reason FROM entity_reasons" + call + " WHERE partner_number = 3"))
        .isIn(
            workspace.rows(
                "SELECT reason FROM matches('customers', 'buyers', min_probability => 0.05) WHERE"
                    + " right_file_row = 29"));
    assertThat(workspace.rows("SELECT entity_name, table_name FROM linkage.entities"))
        .containsExactly("customer|customers", "customer|buyers");
  }

  private String idOf(int customer) throws SQLException {
    return workspace.value(
        "SELECT entity_id FROM entities.customer_records WHERE table_name = 'customers' AND"
            + " file_row = "
            + customer);
  }

  private List<String> fellowsOf(int customer) throws SQLException {
    return workspace.rows(
        "SELECT table_name, file_row FROM entities.customer_records WHERE entity_id = "
            + idOf(customer)
            + " ORDER BY 1, 2");
  }
}
