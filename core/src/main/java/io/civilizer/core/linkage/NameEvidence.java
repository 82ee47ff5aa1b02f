package io.civilizer.core.linkage;

import io.civilizer.core.text.Text;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.util.Util;

/** How much a column's name says that it refers to a key, from 0 to 1. It knows no vocabulary. */
final class NameEvidence {
  /** The column is named for the key's table. */
  static final double NAMES_TABLE = 0.85;

  /** The column has the key's own name in it. */
  static final double NAMES_KEY = 0.7;

  /** The column has the table's name in it, but as part of something else. */
  private static final double MENTIONS_TABLE = 0.5;

  /** The column ends as the key does, as manager_id and employee_id. */
  private static final double SAME_ENDING = 0.3;

  private NameEvidence() {}

  static double of(SketchedColumn from, SketchedColumn to) {
    List<String> name = words(from.profile().name());
    List<String> key = words(to.profile().name());
    List<String> table = words(to.table().name().table());
    double namesTable = share(table, name);
    double namesKey = share(key, name);
    if (String.join("", name).equals(String.join("", table) + String.join("", key))) {
      return 1;
    }
    if (namesTable == 1 && !from.table().name().equals(to.table().name())) {
      // customer_id for customers.id; or country, for whichever key countries has.
      boolean namesMore =
          key.stream()
              .anyMatch(
                  word -> share(List.of(word), table) == 0 && share(List.of(word), name) == 1);
      return namesMore || namesKey == 1
          ? NAMES_TABLE + (1 - NAMES_TABLE) * share(name, concat(table, key))
          : name.size() == table.size() ? NAMES_TABLE : MENTIONS_TABLE;
    }
    if (namesKey == 1
        && (key.size() > 1
            || share(table, key) > 0
            || (name.equals(key)
                && !from.isOwnKey()
                && to.isOwnKey()
                && from.profile().uniqueness() < 1))) {
      // The key's own name, where that is more than a bare "id" that every table has.
      return name.equals(key) ? (NAMES_KEY + NAMES_TABLE) / 2 : NAMES_KEY;
    }
    boolean sameEnding =
        !name.isEmpty()
            && !key.isEmpty()
            && name.size() > 1
            && Util.last(name).equals(Util.last(key));
    return (sameEnding ? SAME_ENDING : 0) + (NAMES_KEY - SAME_ENDING) * namesTable;
  }

  /**
   * Whether the name says that the column is its own table's identifier, as customer_id in
   * customers.
   */
  static boolean namesOwnTable(SketchedColumn column) {
    return share(words(column.table().name().table()), words(column.profile().name())) == 1;
  }

  /** Whether two columns are named alike, case and underscores aside. */
  static boolean isSame(String a, String b) {
    return String.join("", words(a)).equals(String.join("", words(b)));
  }

  private static List<String> words(String name) {
    return Text.nameWords(name).stream().map(Text::singular).toList();
  }

  /** The share of the wanted words that are among the given ones, in full or cut short. */
  private static double share(List<String> wanted, List<String> given) {
    return wanted.isEmpty()
        ? 0
        : (double)
                wanted.stream()
                    .filter(word -> given.stream().anyMatch(other -> isSameWord(word, other)))
                    .count()
            / wanted.size();
  }

  private static boolean isSameWord(String a, String b) {
    return a.equals(b)
        || (Math.min(a.length(), b.length()) >= 3 && (a.startsWith(b) || b.startsWith(a)));
  }

  private static List<String> concat(List<String> a, List<String> b) {
    return Stream.concat(a.stream(), b.stream()).toList();
  }
}
