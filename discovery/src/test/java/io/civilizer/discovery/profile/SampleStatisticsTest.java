package io.civilizer.discovery.profile;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.math.Quantiles;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SampleStatisticsTest {
  private final Random random = new Random(1);

  @Test
  void quartilesAreGuavasAndLeaveOutWhatIsNotFinite() {
    for (int size = 1; size < 40; size++) {
      double[] finite = random.ints(size, -8, 8).mapToDouble(number -> number / 3.0).toArray();
      SampleColumn.Builder column = new SampleColumn.Builder(new Column("x", ColumnType.DOUBLE));
      Arrays.asList(Double.NaN, null, Double.NEGATIVE_INFINITY).forEach(column::add);
      Arrays.stream(finite).forEach(column::add);
      ColumnProfile profile = new ColumnProfiler(column.build(), size + 3L).profile(null);
      assertThat(profile.spread().summary().quartiles())
          .containsExactlyElementsOf(
              Quantiles.quartiles().indexes(1, 2, 3).compute(finite).values());
    }
  }

  @Test
  void groupsAreTheRowsOfEachRepeatedPairWithoutNull() {
    List<Long> a = random.longs(300, 0, 15).mapToObj(value -> value == 0 ? null : value).toList();
    List<Long> b = random.longs(300, 0, 15).mapToObj(value -> value == 0 ? null : value).toList();
    Collection<List<Integer>> expected =
        IntStream.range(0, a.size())
            .filter(row -> a.get(row) != null && b.get(row) != null)
            .boxed()
            .collect(groupingBy(row -> List.of(a.get(row), b.get(row))))
            .values();
    expected.removeIf(rows -> rows.size() == 1);
    assertThat(
            Arrays.stream(
                    DependencyFinder.groups(
                        sample(ColumnType.BIGINT, a), sample(ColumnType.BIGINT, b)))
                .map(rows -> Arrays.stream(rows).boxed().toList()))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void aSketchKeepsTheTextOfItsSmallestHashes() {
    List<Long> twice = LongStream.range(0, 20_000).map(row -> row / 2).boxed().toList();
    ValueSketch sketch = new ValueSketch.Builder(sample(ColumnType.BIGINT, twice)).build(true);
    assertThat(sketch.isComplete()).isFalse();
    assertThat(sketch.values().stream().mapToLong(ValueSketch.Value::hash).toArray())
        .isEqualTo(sketch.smallest(4_096));
    assertThat(sketch.values()).allMatch(value -> value.rows() == 2);
  }

  @Test
  void valuesAreOrderedAsSqlOrdersThem() {
    List<List<?>> columns =
        List.of(
            List.of(),
            List.of(Double.NaN, 0.0, -0.0, Double.POSITIVE_INFINITY, -1e300, -1e-300, 1.5),
            random.longs(500).map(number -> number >> random.nextInt(64)).boxed().toList(),
            random.longs(500, 0, 9_000).map(number -> Long.MIN_VALUE + number).boxed().toList(),
            random
                .longs(500, -999, 999)
                .mapToObj(number -> BigDecimal.valueOf(number, 20).add(BigDecimal.ONE))
                .toList(),
            random.longs(500, -999, 999).mapToObj(LocalDate::ofEpochDay).toList(),
            random.longs(500, 0, 999).mapToObj(LocalDate.EPOCH.atStartOfDay()::plusHours).toList());
    for (List<?> column : columns) {
      List<Object> values = List.copyOf(column);
      assertThat(Arrays.stream(ValueOrder.of(values)).mapToObj(values::get).toList())
          .isEqualTo(values.stream().sorted(Values::compare).toList());
    }
  }

  @Test
  void valuesAreNumberedAsTheyFirstCome() {
    ValueCodes<Object> codes = new ValueCodes<>();
    Map<Object, Integer> expected = new HashMap<>();
    for (long number : random.longs(30_000, -3_000, 3_000).toArray()) {
      // These doubles all have the same hash code.
      long twice = ((number & 63) << 32) | (number & 63);
      for (Object value : List.of(number, "n" + number, Double.longBitsToDouble(twice))) {
        assertThat(codes.find(value)).isEqualTo(expected.getOrDefault(value, ValueCodes.ABSENT));
        expected.putIfAbsent(value, expected.size());
        assertThat(codes.add(value)).isEqualTo(expected.get(value));
      }
    }
  }

  @Test
  void aSketchIsTheSameInWhateverOrderItsValuesCome() {
    for (int count : List.of(20_000, 40_000, 90_000, 200_000)) {
      ValueSketch.Builder up = new ValueSketch.Builder(sample(ColumnType.BIGINT, List.of(0L)));
      ValueSketch.Builder down = new ValueSketch.Builder(sample(ColumnType.BIGINT, List.of(0L)));
      for (long value = 0; value < count; value++) {
        up.add(value);
        down.add(count - 1 - value);
      }
      ValueSketch sketch = up.build(false);
      assertThat(sketch.distinctCount())
          .isEqualTo(down.build(false).distinctCount())
          .isBetween(count * 98L / 100, count * 102L / 100);
      assertThat(sketch.hashes().toArray()).isEqualTo(down.build(false).hashes().toArray());
    }
  }

  @Test
  void aWordCountsACellOnce() {
    assertThat(KeywordCounts.of(sample(ColumnType.TEXT, List.of("Bora Bora", "bora", "Bora Bora"))))
        .isEqualTo(Map.of("bora", 3L, "bora bora", 2L));
  }

  private static SampleColumn sample(ColumnType type, List<?> cells) {
    SampleColumn.Builder column = new SampleColumn.Builder(new Column("x", type));
    cells.forEach(column::add);
    return column.build();
  }
}
