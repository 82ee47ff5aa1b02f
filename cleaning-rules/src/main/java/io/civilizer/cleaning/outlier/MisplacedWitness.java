package io.civilizer.cleaning.outlier;

import com.google.common.base.CharMatcher;
import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.Measures;
import io.civilizer.cleaning.evidence.Sign;
import io.civilizer.cleaning.evidence.TableHabits;
import io.civilizer.cleaning.evidence.Witnesses;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.type.Values;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ObjIntConsumer;

/** Values in the wrong column: two that changed places, or one that ran into the cell before it. */
public final class MisplacedWitness implements Witnesses.OfRows {
  /** A value is at home in a column that has it this many times, and times more than another. */
  private static final int AT_HOME = 4;

  private final List<ColumnHabits> columns;

  /** For each column, its rare values that are at home in another. */
  private final Map<Integer, Map<String, ColumnHabits>> homes = new LinkedHashMap<>();

  /** For two columns, the share of the first one's rows whose value the second has too. */
  private final Map<List<Integer>, Double> shared = new ConcurrentHashMap<>();

  public MisplacedWitness(TableHabits table) {
    columns = table.compared();
    for (ColumnHabits home : table.compared()) {
      home.counts.forEach(
          (value, rows) -> {
            for (ColumnHabits column :
                rows >= AT_HOME && isName(value) ? table.compared() : List.<ColumnHabits>of()) {
              if (column.counts.containsKey(value) && AT_HOME * column.count(value) <= rows) {
                homes
                    .computeIfAbsent(column.position, unused -> new HashMap<>())
                    .merge(
                        value,
                        home,
                        (one, other) -> one.count(value) >= other.count(value) ? one : other);
              }
            }
          });
    }
  }

  @Override
  public void inspect(Witnesses.RowTexts row, ObjIntConsumer<Sign> signs) {
    for (int at = 0; at < columns.size(); at++) {
      ColumnHabits column = columns.get(at);
      String value = row.filled(column.position);
      if (value == null) {
        continue;
      }
      Map<String, ColumnHabits> strangers = homes.get(column.position);
      ColumnHabits home = strangers == null ? null : strangers.get(value);
      if (home != null) {
        swapped(row, column, value, home, signs);
      }
      if (at + 1 < columns.size()
          && columns.get(at + 1).position == column.position + 1
          && row.filled(column.position + 1) == null) {
        runOver(column, value, columns.get(at + 1), signs);
      }
    }
  }

  private void swapped(
      Witnesses.RowTexts row,
      ColumnHabits column,
      String value,
      ColumnHabits home,
      ObjIntConsumer<Sign> signs) {
    String other = row.filled(home.position);
    boolean changedPlaces = other == null || home.count(other) <= column.count(other);
    double overlap =
        shared.computeIfAbsent(
            List.of(column.position, home.position),
            unused -> column.share(home.counts::containsKey));
    for (boolean isHome :
        changedPlaces && !value.equals(other) ? List.of(false, true) : List.of(false)) {
      Sign sign =
          Sign.outlier(
              "misplaced value",
              new Measures()
                  .with("misplaced.is_home", isHome)
                  .with("misplaced.overlap", overlap)
                  .with("misplaced.dominance", (double) home.count(value) / column.count(value))
                  .with(
                      "misplaced.other_fits",
                      other == null
                          ? Double.NaN
                          : column.counts.getOrDefault(other, 0L) / (double) home.count(other)),
              () ->
                  Values.display(value)
                      + " is a common value of "
                      + home.name()
                      + ", and rare in "
                      + column.name()
                      + ".");
      signs.accept(
          changedPlaces ? sign.suggesting(isHome ? value : other) : sign,
          isHome ? home.position : column.position);
    }
  }

  private static void runOver(
      ColumnHabits column, String value, ColumnHabits next, ObjIntConsumer<Sign> signs) {
    int space = value.lastIndexOf(' ');
    String tail = value.substring(space + 1);
    if (space > 0 && next.count(tail) > 1 && isName(tail)) {
      String head = CharMatcher.anyOf(" ,").trimTrailingFrom(value.substring(0, space));
      for (ColumnHabits own : List.of(column, next)) {
        signs.accept(
            new Sign(
                    "merged cells",
                    new Measures()
                        .with("merged.tail_rows", (double) next.count(tail))
                        .with("merged.blanks", next.blankShare())
                        .with("merged.head_rows", (double) column.counts.getOrDefault(head, 0L)),
                    () ->
                        Doubt.outlier(
                                "merged cells",
                                0,
                                column.name()
                                    + " ends in "
                                    + Values.display(tail)
                                    + ", a common value of "
                                    + next.name()
                                    + ", which is empty.")
                            .relyingOn(List.of(own.name())))
                .suggesting(own.position == next.position ? tail : head),
            own.position);
      }
    }
  }

  /** Numbers and single letters are not distinctive enough to belong to one column. */
  private static boolean isName(String value) {
    return value.length() > 1
        && value.chars().anyMatch(Character::isLetter)
        && !Character.isDigit(value.charAt(0))
        && !PlaceholderWitness.isPlaceholder(value);
  }
}
