package io.civilizer.discovery.union;

import static io.civilizer.core.type.ColumnType.BIGINT;
import static io.civilizer.core.type.ColumnType.DATE;
import static io.civilizer.core.type.ColumnType.DOUBLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.calcite.sql.type.SqlTypeFamily.INTEGER;

import com.google.common.hash.Hashing;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One column of a {@link TableWords}.
 *
 * @param family the same for types whose values fit in one column, such as all numbers
 * @param words a sample of the words of the values, with the number of cells that hold each
 */
public record ColumnWords(
    String name, String family, @Nullable String domain, Map<String, Long> words) {
  static final String TEXT = "text";

  /**
   * A word of fewer bytes of UTF-8 than this weighs proportionally less, since short words are
   * mostly grammar and units. In bytes, so that two Korean syllables make a full word.
   */
  private static final double FULL_WORD_BYTES = 6;

  /** Unrelated columns share numbers far more often than words. */
  private static final double NUMBER_WEIGHT = 0.3;

  /** A phrase repeats words that are already counted. */
  private static final double PHRASE_WEIGHT = 0.5;

  public ColumnWords {
    words = Collections.unmodifiableMap(new TreeMap<>(words));
  }

  static ColumnWords of(TableWords.Input input, int limit) {
    Stream<Map.Entry<String, Double>> priorities =
        input.words().entrySet().stream()
            .map(word -> Map.entry(word.getKey(), priority(word.getKey(), word.getValue())));
    Map<String, Long> sample = new HashMap<>();
    for (String word : WordVectors.heaviest(priorities, limit).keySet()) {
      sample.merge(Text.singular(word), input.words().getOrDefault(word, 1L), Long::sum);
    }
    return new ColumnWords(input.name(), family(input.type()), input.domain(), sample);
  }

  /** How well each sampled word describes the column, from 0 to 1. */
  Map<String, Double> weights() {
    Map<String, Double> weights = new HashMap<>();
    words.forEach(
        (word, cells) -> weights.put(word, (1 + Math.log((double) cells)) * substance(word)));
    double scale = weights.values().stream().reduce(1.0, Math::max);
    weights.replaceAll((word, weight) -> weight / scale);
    return weights;
  }

  /**
   * A word's priority in a weighted random sample, which favours frequent words. The random number
   * is a hash of the word, so that columns with overlapping values keep the same words, however
   * many they have.
   */
  private static double priority(String word, long cells) {
    long hash = Hashing.murmur3_32_fixed().hashString(word, UTF_8).padToLong();
    double lot = -Math.log((hash + 0.5) / 0x1p32);
    double weight = cells * substance(word);
    return weight * weight / lot;
  }

  private static double substance(String word) {
    for (int i = 0; i < word.length(); i++) {
      if (Character.isDigit(word.charAt(i))) {
        return NUMBER_WEIGHT;
      }
    }
    return word.contains(" ")
        ? PHRASE_WEIGHT
        : Math.min(1, word.getBytes(UTF_8).length / FULL_WORD_BYTES);
  }

  private static String family(ColumnType type) {
    return switch (type.kind()) {
      case SMALLINT, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE -> "number";
      case VARCHAR, UUID -> TEXT;
      case DATE, TIMESTAMP, TIMESTAMPTZ -> "date";
      case TIME -> "time";
      case INTERVAL -> "duration";

      case BOOLEAN -> "boolean";
      case VARBINARY -> "binary";
      case ARRAY -> "array";
    };
  }
}
