package io.civilizer.discovery.linkage;

import static java.util.stream.Collectors.joining;

import io.civilizer.core.name.TableName;
import io.civilizer.core.text.Text;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.util.Util;

/**
 * How much a column's name says that it refers to a key, as log-odds. It knows no vocabulary, only
 * the names in the workspace.
 */
final class NameEvidence {
  /** customer_id, for customers.id or customers.customer_id. */
  private static final double FULL = 5.5;

  /**
   * The same with a role in front, as ship_to_address_id; or the key's own distinctive name, as
   * isbn.
   */
  static final double QUALIFIED = 4.5;

  /**
   * The table's name without the key's ending: alone (customer), abbreviated (cust_id) or with
   * another ending (customer_no). Each scores this, give or take 0.5.
   */
  static final double NAMED = 3.5;

  /** One word of the column's name abbreviates the table's name, as in ship_via for shippers. */
  static final double HINT = 2.5;

  /** Only the last word is shared with the key, as in manager_id for employee_id. */
  static final double ENDING = 0.8;

  /** An ending such as no, nr, code or key. */
  private static final int LONGEST_ENDING = 4;

  private final Map<String, Integer> tablesWithKey = new HashMap<>();
  private final Map<String, Integer> tablesWithOwnKey = new HashMap<>();
  private final Map<TableName, Set<String>> keyNames = new HashMap<>();

  NameEvidence(List<ColumnNode> keys) {
    for (ColumnNode key : keys) {
      keyNames.computeIfAbsent(key.name.table(), table -> new HashSet<>(2)).add(key.joinedTerms);
      tablesWithKey.merge(key.joinedTerms, 1, Integer::sum);
      tablesWithOwnKey.merge(key.joinedTerms, key.isOwnKey() ? 1 : 0, Integer::sum);
    }
  }

  double of(ColumnNode from, ColumnNode to) {
    List<String> name = from.words;
    List<String> table = to.tableTerms.terms();
    if (name.isEmpty() || to.terms.isEmpty() || table.isEmpty()) {
      return 0;
    }
    String whole = from.joinedTerms;
    String plain = from.joinedWords;
    String key = to.joinedTerms;
    String ending = Util.last(to.terms);
    // Equal names such as c1 or column2 only give a position, and are no evidence.
    if (name.size() == 1
        && name.size() < from.terms.size()
        && whole.equals(key)
        && !to.namesOwnTable) {
      return 0;
    }
    // customer_id does not name customer.address_id, if that table has a key called customer_id.
    if (!from.isInTableOf(to)
        && !whole.equals(key)
        && tablesWithKey.containsKey(whole)
        && keyNames.getOrDefault(to.name.table(), Set.of()).contains(whole)) {
      return ENDING;
    }
    boolean ownName = to.namesOwnTable;
    boolean isCode =
        to.isOwnKey() || to.profile.wholeNumbers() != null || to.profile.domain() != null;
    boolean telling =
        ownName
            || (isCode
                && ((to.isOwnKey() ? tablesWithOwnKey : tablesWithKey).getOrDefault(key, 0) <= 1
                    || (to.terms.size() > 1 && !from.isOwnKey())
                    || to.terms.size() > 2));
    double best = 0;
    if (telling && !Character.isDigit(ending.charAt(0))) {
      best =
          whole.equals(key)
              ? (ownName ? FULL : QUALIFIED)
              : key.length() > LONGEST_ENDING && plain.endsWith(key)
                  ? (ownName ? QUALIFIED : NAMED)
                  : 0;
    }
    best = Math.max(best, ofTable(from, to));
    boolean endsAlike =
        plain.length() > ending.length()
            && (Util.last(name).equals(ending)
                || (name.size() == 1 && ending.length() > 1 && plain.endsWith(ending)));
    String stem = endsAlike ? plain.substring(0, plain.length() - ending.length()) : plain;
    boolean abbreviated = abbreviates(stem, to.tableTerms.joined());
    for (String term : name) {
      abbreviated |= !term.equals(ending) && abbreviates(term, Util.last(table));
    }
    return Math.max(best, abbreviated ? (endsAlike ? NAMED - 0.5 : HINT) : endsAlike ? ENDING : 0);
  }

  /** The part of the evidence that the name of the key's table gives. */
  double ofTable(ColumnNode from, ColumnNode to) {
    List<String> tails = to.tableTerms.tails();
    double best = 0;
    for (int start = 0; start < tails.size() && !to.terms.isEmpty(); start++) {
      String tail = tails.get(start);
      // Nearly all pairs end here: a name that lacks the table's says nothing of it.
      if ((from.joinedTerms.contains(tail) || from.joinedWords.contains(tail))
          && tail.length() > 1
          && !tail.chars().allMatch(Character::isDigit)) {
        for (String name : List.of(from.joinedTerms, from.joinedWords)) {
          best =
              Math.max(
                  best,
                  byTable(name, from.terms, tail, to.joinedTerms, Util.last(to.terms))
                      - Math.min(start, 1));
        }
      }
    }
    return best;
  }

  /** Whether a column's name says that it is the table's identifier. */
  static boolean namesTable(List<String> column, List<String> table) {
    String name = String.join("", column);
    if (table.isEmpty() || column.isEmpty() || Character.isDigit(Util.last(column).charAt(0))) {
      return false;
    }
    String stem =
        column.size() > 1
            ? String.join("", column.subList(0, column.size() - 1))
            : name.substring(0, Math.min(name.length(), LONGEST_ENDING));
    String last = Util.last(table);
    return (last.length() > 1 && name.contains(last))
        || abbreviates(stem, last)
        || (table.size() > 1
            && stem.equals(table.stream().map(term -> term.substring(0, 1)).collect(joining())));
  }

  private static double byTable(
      String name, List<String> terms, String table, String key, String ending) {
    if (name.equals(table + key) || name.equals(table + ending) || name.equals(ending + table)) {
      return FULL;
    } else if (name.endsWith(table + key) || name.endsWith(table + ending)) {
      return QUALIFIED;
    } else if (name.equals(table)) {
      return NAMED + 0.5;
    }
    boolean otherEnding =
        name.startsWith(table) && name.length() - table.length() <= LONGEST_ENDING;
    return otherEnding
            || (name.endsWith(table) && terms.size() > 1 && table.endsWith(Util.last(terms)))
        ? NAMED - 0.5
        : 0;
  }

  /**
   * Whether the term starts like the word and has some of its letters in order, as "cust" for
   * "customer" or "dept" for "department".
   */
  private static boolean abbreviates(String term, String word) {
    if (term.length() < 2
        || term.charAt(0) != word.charAt(0)
        || (term.length() == 2 && !Text.isUnspaced(term))) {
      return false;
    }
    int at = 0;
    for (int index = 0; index < term.length() && at >= 0; index++) {
      at = word.indexOf(term.charAt(index), at);
      at += at < 0 ? 0 : 1;
    }
    return at >= 0 && (word.startsWith(term) || term.length() <= LONGEST_ENDING);
  }
}
