package io.civilizer.discovery.profile;

import com.google.common.collect.Iterators;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts the cells of a sample that hold each word, and each short value of several words. */
final class KeywordCounts extends AbstractMap<String, Long> {
  /** People search for a whole name or title, not for a whole sentence. */
  private static final int LONGEST_PHRASE = 5;

  /** Shorter numbers are in most columns of numbers, and nobody searches for them. */
  private static final int SHORTEST_NUMBER = 4;

  private final ValueCodes<String> keywords = new ValueCodes<>();

  /** By a keyword's code. */
  private int[] cells = new int[0];

  /** The value that each keyword was last counted for, plus one: it may hold a word twice. */
  private int[] lastValues = new int[0];

  private KeywordCounts() {}

  /** In the order of the rows, so that a sorted column gives the index little to sort. */
  static Map<String, Long> of(SampleColumn sample) {
    KeywordCounts counts = new KeywordCounts();
    ColumnType type = sample.column.type();
    if (type.isTextOrUuid() || type.equals(ColumnType.arrayOf(ColumnType.TEXT))) {
      int longest = ColumnDomains.isProse(sample) ? 0 : LONGEST_PHRASE;
      for (int code = 0; code < sample.values.size(); code++) {
        counts.addWords(sample, code, longest);
      }
    } else if (type.isWholeNumber()) {
      for (int code = 0; code < sample.values.size(); code++) {
        String digits = sample.text(code).replace("-", "");
        if (digits.length() >= SHORTEST_NUMBER) {
          counts.add(digits, sample, code);
        }
      }
    }
    return counts;
  }

  private void addWords(SampleColumn sample, int code, int longestPhrase) {
    List<String> words = Text.words(sample.text(code));
    for (String word : words) {
      add(word, sample, code);
    }
    if (words.size() > 1 && words.size() <= longestPhrase) {
      add(String.join(" ", words), sample, code);
    }
  }

  private void add(String keyword, SampleColumn sample, int code) {
    if (keyword.length() > Profiler.LONGEST_IDENTIFIER) {
      return;
    }
    int position = keywords.add(keyword);
    if (position == cells.length) {
      cells = Arrays.copyOf(cells, 2 * position + 1);
      lastValues = Arrays.copyOf(lastValues, cells.length);
    }
    cells[position] += lastValues[position] == code + 1 ? 0 : sample.counts[code];
    lastValues[position] = code + 1;
  }

  @Override
  public @Nullable Long get(Object keyword) {
    int position = keywords.find(keyword);
    return position == ValueCodes.ABSENT ? null : Long.valueOf(cells[position]);
  }

  @Override
  public Set<Entry<String, Long>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public int size() {
        return keywords.values.size();
      }

      @Override
      public Iterator<Entry<String, Long>> iterator() {
        return Iterators.transform(
            IntStream.range(0, size()).iterator(),
            position -> Map.entry(keywords.values.get(position), (long) cells[position]));
      }
    };
  }
}
