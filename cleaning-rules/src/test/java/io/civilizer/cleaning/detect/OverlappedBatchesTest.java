package io.civilizer.cleaning.detect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OverlappedBatchesTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 6, 7, 14, 100})
  void everyItemIsWrittenOnceAndInOrder(int count) {
    List<Integer> items = IntStream.range(0, count).boxed().toList();
    List<Integer> written = new ArrayList<>();
    OverlappedBatches.<Integer, List<Integer>>run(
        items.iterator(), 7, batch -> batch, written::addAll);
    assertThat(written).isEqualTo(items);
  }

  @ParameterizedTest
  @ValueSource(strings = {"read", "work", "write"})
  void aFailureOfAnyStageEndsAllOfThem(String stage) {
    RuntimeException failure = new IllegalStateException(stage);
    AtomicInteger last = new AtomicInteger();
    BiConsumer<String, Boolean> pass =
        (own, isLate) -> {
          if (own.equals(stage) && isLate) {
            throw failure;
          }
        };
    Iterator<Integer> endless =
        Stream.generate(
                () -> {
                  pass.accept("read", last.incrementAndGet() == 30);
                  return last.get();
                })
            .iterator();
    assertThatThrownBy(
            () ->
                OverlappedBatches.<Integer, List<Integer>>run(
                    endless,
                    7,
                    batch -> {
                      pass.accept("work", batch.contains(30));
                      return batch;
                    },
                    batch -> pass.accept("write", batch.contains(30))))
        .isSameAs(failure);
    assertThat(last).hasValueLessThanOrEqualTo(30 + 3 * 7);
  }
}
