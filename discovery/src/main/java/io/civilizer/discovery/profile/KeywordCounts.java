package io.civilizer.discovery.profile;

import com.google.common.collect.Maps;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts the cells of a sample that hold each word, and each short value of several words. */
final class KeywordCounts {
  /** People search for a whole name or title, not for a whole sentence. */
  private static final int LONGEST_PHRASE = 5;

  /** Shorter numbers are in most columns of numbers, and nobody searches for them. */
  private static final int SHORTEST_NUMBER = 4;

  private KeywordCounts() {}

  /** In the order of the rows, so that a sorted column gives the index little to sort. */
  static Map<String, Long> of(SampleColumn sample) {
    ColumnType type = sample.column.type();
    if (type.isTextOrUuid() || type.equals(ColumnType.arrayOf(ColumnType.TEXT))) {
      return words(sample);
    }
    return type.isWholeNumber() ? numbers(sample) : Map.of();
  }

  private static Map<String, Long> words(SampleColumn sample) {
    Map<String, Tally> tallies = new LinkedHashMap<>();
    int longest = ColumnDomains.isProse(sample) ? 0 : LONGEST_PHRASE;
    for (int code = 0; code < sample.values.size(); code++) {
      List<String> words = Text.words(sample.text(code));
      for (String word : words) {
        count(word, code, sample.counts[code], tallies);
      }
      if (words.size() > 1 && words.size() <= longest) {
        count(String.join(" ", words), code, sample.counts[code], tallies);
      }
    }
    return Maps.transformValues(tallies, tally -> tally.cells);
  }

  private static void count(String keyword, int code, int cells, Map<String, Tally> tallies) {
    if (keyword.length() <= Profiler.LONGEST_IDENTIFIER) {
      Tally tally = tallies.computeIfAbsent(keyword, unused -> new Tally());
      tally.cells += tally.lastCode == code ? 0 : cells;
      tally.lastCode = code;
    }
  }

  private static Map<String, Long> numbers(SampleColumn sample) {
    Map<String, Long> counts = Maps.newLinkedHashMapWithExpectedSize(sample.values.size());
    for (int code = 0; code < sample.values.size(); code++) {
      String digits = sample.text(code).replace("-", "");
      if (digits.length() >= SHORTEST_NUMBER) {
        counts.merge(digits, (long) sample.counts[code], Long::sum);
      }
    }
    return counts;
  }

  /** A word that a value holds twice counts its cells once. */
  private static final class Tally {
    long cells;
    int lastCode = SampleColumn.NULL;
  }
}
