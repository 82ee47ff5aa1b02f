package io.civilizer.runtime.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import io.civilizer.core.name.TableName;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CatalogMemoryTest {
  private static final TableName NAME = new TableName("crm", "people");

  private Duration now = Duration.ZERO;

  @Test
  void aDescriptionLastsHalfAMinuteHoweverOftenItIsRead() {
    CatalogMemory memory =
        new CatalogMemory(
            new Ticker() {
              @Override
              public long read() {
                return now.toNanos();
              }
            });
    TableSchema old = withColumn("name");
    TableSchema renamed = withColumn("full_name");
    assertThat(memory.recently(NAME, () -> old)).isSameAs(old);
    now = Duration.ofSeconds(29);
    assertThat(memory.recently(NAME, () -> renamed)).isSameAs(old);
    now = Duration.ofSeconds(31);
    assertThat(memory.recently(NAME, () -> renamed)).isSameAs(renamed);
  }

  private static TableSchema withColumn(String column) {
    return new TableSchema(
        NAME,
        List.of(new Column(column, ColumnType.TEXT)),
        List.of(),
        List.of(),
        List.of(),
        1,
        Optional.empty());
  }
}
