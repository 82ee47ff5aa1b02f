package io.civilizer.cleaning.outlier;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.civilizer.cleaning.evidence.CommonWords;
import java.util.List;
import java.util.function.Supplier;

/** The words of all of a table's columns, each with the number of values that hold it. */
public final class TableVocabulary {
  private static final Supplier<WordHashes> COMMON =
      Suppliers.memoize(() -> new WordHashes(CommonWords.listed()));

  final Multiset<String> values = HashMultiset.create();
  private final WordHashes own;
  private final WordHashes common = COMMON.get();

  public TableVocabulary(List<Vocabulary> columns) {
    columns.forEach(column -> values.addAll(column.values));
    own = new WordHashes(values.elementSet());
  }

  /** Whether it is one of the table's words, or a common one. */
  boolean knows(String word) {
    return values.contains(word) || CommonWords.listedRank(word) > 0;
  }

  /** False only if it {@link #knows} no word with that hash code. */
  boolean mayKnow(int hash) {
    return own.mayHave(hash) || common.mayHave(hash);
  }
}
