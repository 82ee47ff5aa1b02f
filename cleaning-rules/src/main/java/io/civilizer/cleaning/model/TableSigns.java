package io.civilizer.cleaning.model;

import static java.util.Objects.requireNonNull;

import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.Measures;
import io.civilizer.cleaning.evidence.Sign;
import io.civilizer.cleaning.evidence.TableHabits;
import io.civilizer.cleaning.evidence.Witnesses;
import io.civilizer.cleaning.integrity.DependencyWitness;
import io.civilizer.cleaning.integrity.EchoWitness;
import io.civilizer.cleaning.integrity.RuleGroups;
import io.civilizer.cleaning.outlier.BlankWitness;
import io.civilizer.cleaning.outlier.FormWitness;
import io.civilizer.cleaning.outlier.MisplacedWitness;
import io.civilizer.cleaning.outlier.PartWitness;
import io.civilizer.cleaning.outlier.PlaceholderWitness;
import io.civilizer.cleaning.outlier.RangeWitness;
import io.civilizer.cleaning.outlier.RepeatWitness;
import io.civilizer.cleaning.outlier.SpellingWitness;
import io.civilizer.cleaning.outlier.TableVocabulary;
import io.civilizer.cleaning.outlier.TrendWitness;
import io.civilizer.cleaning.outlier.UnitWitness;
import io.civilizer.cleaning.outlier.Vocabulary;
import io.civilizer.cleaning.outlier.WordWitness;
import io.civilizer.core.cancel.Cancellation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Asks every witness about a table's rows. */
public final class TableSigns {
  /** The most values of a column whose signs are remembered. Most values repeat. */
  private static final int REMEMBERED = 30_000;

  private final List<WatchedColumn> columns;
  private final List<Witnesses.OfRows> rowWitnesses;

  private record WatchedColumn(
      ColumnHabits habits,
      Measures measures,
      List<Witnesses.OfValues> witnesses,
      Map<String, List<Sign>> judged) {

    /** The signs on each row's value. */
    List<List<Sign>> signs(List<Witnesses.RowTexts> rows, Cancellation cancellation) {
      List<List<Sign>> signs = new ArrayList<>(rows.size());
      for (Witnesses.RowTexts row : rows) {
        String value = row.filled(habits.position);
        List<Sign> own = value == null ? List.of() : judged.get(value);
        if (own == null) {
          cancellation.check();
          own = judge(requireNonNull(value));
        }
        signs.add(own);
      }
      return signs;
    }

    private List<Sign> judge(String value) {
      List<Sign> signs = List.of();
      for (Witnesses.OfValues witness : witnesses) {
        Sign sign = witness.judge(value);
        if (sign != null) {
          signs = plus(signs, sign);
        }
      }
      if (judged.size() < REMEMBERED) {
        judged.put(value, signs);
      }
      return signs;
    }
  }

  public TableSigns(TableHabits table, List<RuleGroups> rules) {
    List<Vocabulary> vocabularies = table.columns.parallelStream().map(Vocabulary::new).toList();
    TableVocabulary words = new TableVocabulary(vocabularies);
    columns =
        IntStream.range(0, table.columns.size())
            .parallel()
            .mapToObj(at -> watch(table, table.columns.get(at), vocabularies.get(at), words))
            .toList();
    rowWitnesses =
        List.of(
            new BlankWitness(table),
            new MisplacedWitness(table),
            new DependencyWitness(table, rules),
            new EchoWitness(table),
            new TrendWitness(table));
  }

  /** The cells that have a sign. */
  public List<CellEvidence> in(Witnesses.RowTexts row) {
    return inAll(List.of(row), new Cancellation(), Function.identity()).get(0);
  }

  /**
   * What {@code weigh} makes of each row's cells that have a sign. The columns are judged side by
   * side, and then the rows, so the result does not depend on the number of cores.
   */
  <T> List<T> inAll(
      List<Witnesses.RowTexts> rows,
      Cancellation cancellation,
      Function<List<CellEvidence>, T> weigh) {
    List<List<List<Sign>>> byColumn =
        (rows.size() > 1 ? columns.parallelStream() : columns.stream())
            .map(column -> column.signs(rows, cancellation))
            .toList();
    return IntStream.range(0, rows.size())
        .parallel()
        .mapToObj(
            index -> {
              cancellation.check();
              return weigh.apply(cells(rows.get(index), signs(rows.get(index), index, byColumn)));
            })
        .toList();
  }

  private static WatchedColumn watch(
      TableHabits table, ColumnHabits column, Vocabulary vocabulary, TableVocabulary words) {
    List<Witnesses.OfValues> witnesses =
        new ArrayList<>(
            List.of(
                new SpellingWitness(column),
                new WordWitness(column, vocabulary, words),
                new PlaceholderWitness(table, column),
                new FormWitness(table, column)));
    Stream.of(
            UnitWitness.of(table, column),
            RangeWitness.of(table, column),
            PartWitness.of(column),
            RepeatWitness.of(table, column))
        .forEach(witness -> witness.ifPresent(witnesses::add));
    return new WatchedColumn(column, column.measures(), witnesses, new HashMap<>());
  }

  /** By the column's position, the signs on a row's values, and then those on the row. */
  private Map<Integer, List<Sign>> signs(
      Witnesses.RowTexts row, int index, List<List<List<Sign>>> byColumn) {
    Map<Integer, List<Sign>> signs = new HashMap<>();
    for (int at = 0; at < columns.size(); at++) {
      List<Sign> own = byColumn.get(at).get(index);
      if (!own.isEmpty()) {
        signs.put(columns.get(at).habits().position, own);
      }
    }
    ObjIntConsumer<Sign> found =
        (sign, column) -> signs.put(column, plus(signs.getOrDefault(column, List.of()), sign));
    for (Witnesses.OfRows witness : rowWitnesses) {
      witness.inspect(row, found);
    }
    return signs;
  }

  private List<CellEvidence> cells(Witnesses.RowTexts row, Map<Integer, List<Sign>> signs) {
    if (signs.isEmpty()) {
      return List.of();
    }
    List<CellEvidence> cells = new ArrayList<>(signs.size());
    for (WatchedColumn column : columns) {
      List<Sign> own = signs.get(column.habits().position);
      if (own != null) {
        cells.add(cell(row, column, own, signs.values()));
      }
    }
    return cells;
  }

  private CellEvidence cell(
      Witnesses.RowTexts row, WatchedColumn column, List<Sign> own, Collection<List<Sign>> all) {
    // A row that is odd in the same way in many columns is an odd thing, and no slip.
    int most = 0;
    int least = Integer.MAX_VALUE;
    for (Sign sign : own) {
      int cells = cellsSeenBy(sign.witness, all);
      most = Math.max(most, cells);
      least = Math.min(least, cells);
    }
    Measures cell =
        new Measures()
            .with("row.same_signs", most - 1)
            .with("row.same_share", (least - 1.0) / columns.size());
    String value = row.filled(column.habits().position);
    if (value != null) {
      for (Witnesses.OfRows witness : rowWitnesses) {
        witness.vouch(row, column.habits().position, cell);
      }
      double rows = (double) column.habits().count(value);
      cell.with("value.rows", rows)
          .with("value.share", rows / column.habits().rows)
          .with("value.length", value.length());
    }
    return new CellEvidence(column.habits(), value, own, List.of(column.measures(), cell));
  }

  private static int cellsSeenBy(String witness, Collection<List<Sign>> cells) {
    int count = 0;
    for (List<Sign> signs : cells) {
      for (Sign sign : signs) {
        if (sign.witness.equals(witness)) {
          count++;
          break;
        }
      }
    }
    return count;
  }

  /** A copy with one more sign, since the rows with one value share its list. */
  private static List<Sign> plus(List<Sign> signs, Sign sign) {
    List<Sign> all = new ArrayList<>(signs.size() + 1);
    all.addAll(signs);
    all.add(sign);
    return all;
  }
}
