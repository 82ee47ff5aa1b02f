package io.civilizer.core.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ValuesTest {
  @Test
  void everyValueIsReadBackFromItsText() {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      LocalDateTime time =
          LocalDateTime.ofEpochSecond(
              random.nextInt(), 1000 * random.nextInt(1_000_000), ZoneOffset.UTC);
      String text = random.ints(5, 0, 0x500).mapToObj(Character::toString).collect(joining());
      Map.of(
              ColumnType.BIGINT,
              random.nextLong(),
              ColumnType.DOUBLE,
              Double.longBitsToDouble(random.nextLong()),
              ColumnType.REAL,
              Float.intBitsToFloat(random.nextInt()),
              ColumnType.decimal(30, 4),
              BigDecimal.valueOf(random.nextLong(), 4),
              ColumnType.TIMESTAMP,
              time,
              ColumnType.TIME,
              time.toLocalTime(),
              ColumnType.DATE,
              time.toLocalDate(),
              ColumnType.BINARY,
              text.getBytes(UTF_8),
              ColumnType.arrayOf(ColumnType.TEXT),
              Arrays.asList(text, null, "null"))
          .forEach(
              (type, value) -> assertThat(Values.parse(Values.text(value), type)).isEqualTo(value));
    }
  }

  @Test
  void textThatWouldLoseSomethingDoesNotParse() {
    assertThat(Values.parse("2.5", ColumnType.INTEGER)).isNull();
    assertThat(Values.parse("3000000000", ColumnType.INTEGER)).isNull();
    assertThat(Values.parse("1.005", ColumnType.decimal(10, 2))).isNull();
    assertThat(Values.parse("1e999999999", ColumnType.decimal(10, 2))).isNull();
    assertThat(Values.parse("1e999", ColumnType.DOUBLE)).isNull();
    assertThat(Values.parse("1d", ColumnType.DOUBLE)).isNull();
    assertThat(Values.parse("2023-02-29", ColumnType.DATE)).isNull();
  }
}
