package io.civilizer.cleaning.integrity;

import static java.util.Objects.requireNonNull;

import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.Measures;
import io.civilizer.cleaning.evidence.Sign;
import io.civilizer.cleaning.evidence.TableHabits;
import io.civilizer.cleaning.evidence.Witnesses;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.text.Similarity;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A row in which one cell does not hold another's text, as it does in most rows. */
public final class EchoWitness implements Witnesses.OfRows {
  private static final int PROBED_ROWS = 200;
  private static final int LEAST_ROWS = 10;
  private static final int MOST_WORDS = 12;
  private static final int LONGEST = 120;
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

  /** The share of the rows that must have the echo, and how far that must exceed chance. */
  private static final double USUAL = 0.45;

  private final List<Echo> echoes = new ArrayList<>();

  /**
   * The whole usually holds the part's text. {@code equal} is the share of rows where it is all of
   * it.
   */
  private record Echo(
      ColumnHabits whole, ColumnHabits part, double share, double equal, String rule) {}

  public EchoWitness(TableHabits table) {
    List<Witnesses.RowTexts> rows =
        IntStream.iterate(
                0,
                row -> row < table.sampledRows(),
                row -> row + 1 + table.sampledRows() / PROBED_ROWS)
            .mapToObj(table::sampledRow)
            .toList();
    for (ColumnHabits part : table.compared()) {
      table.compared().stream()
          .filter(
              whole ->
                  whole.position != part.position
                      && part.counts.size() > 1
                      && whole.sample.meanLength >= part.sample.meanLength - 1)
          .flatMap(whole -> echo(rows, whole, part).stream())
          .sorted(Comparator.comparingDouble(echo -> -echo.share()))
          .limit(2)
          .forEach(echoes::add);
    }
    echoes.sort(Comparator.comparingDouble(echo -> -echo.share()));
  }

  @Override
  public void inspect(Witnesses.RowTexts row, ObjIntConsumer<Sign> signs) {
    List<Echo> broken = new ArrayList<>(0);
    List<Echo> kept = new ArrayList<>(echoes.size());
    for (Echo echo : echoes) {
      int holds = holds(row, row, echo.whole(), echo.part());
      if (holds != 0) {
        (holds < 0 ? broken : kept).add(echo);
      }
    }
    for (Echo echo : broken) {
      String whole = requireNonNull(row.filled(echo.whole().position));
      String part = requireNonNull(row.filled(echo.part().position));
      String nearest = nearest(whole, part);
      double likeness = Similarity.of(nearest, part);
      for (boolean isWhole : List.of(true, false)) {
        ColumnHabits own = isWhole ? echo.whole() : echo.part();
        ColumnHabits other = isWhole ? echo.part() : echo.whole();
        Measures measures =
            new Measures()
                .with("echo.is_whole", isWhole)
                .with("echo.share", echo.share())
                .with("echo.equal", echo.equal())
                .with("echo.likeness", likeness)
                .with("echo.broken", having(broken, own))
                .with("echo.other_broken", having(broken, other))
                .with("echo.kept", having(kept, own))
                .with("echo.other_rows", (double) other.count(isWhole ? part : whole))
                .with("echo.other_novelty", other.novelty);

        signs.accept(
            new Sign(
                    "echo",
                    measures,
                    () ->
                        Doubt.of(
                                Doubt.Kind.INTEGRITY,
                                echo.rule(),
                                0,
                                "In "
                                    + Text.percent(Math.min(0.99, echo.share()))
                                    + " of the rows "
                                    + echo.whole().name()
                                    + " holds the text of "
                                    + echo.part().name()
                                    + ", but "
                                    + Values.display(whole)
                                    + " lacks "
                                    + Values.display(part)
                                    + ".")
                            .relyingOn(List.of(other.name())))
                .suggesting(isWhole ? whole.replace(nearest, part) : nearest),
            own.position);
      }
    }
  }

  @Override
  public void vouch(Witnesses.RowTexts row, int column, Measures measures) {
    for (Echo echo : echoes) {
      if ((echo.part().position == column || echo.whole().position == column)
          && holds(row, row, echo.whole(), echo.part()) > 0) {
        measures.with(
            echo.part().position == column ? "support.echoed" : "support.echoing", echo.share());
      }
    }
  }

  private static int having(List<Echo> echoes, ColumnHabits column) {
    int count = 0;
    for (Echo echo : echoes) {
      if (echo.whole().position == column.position || echo.part().position == column.position) {
        count++;
      }
    }
    return count;
  }

  private static Optional<Echo> echo(
      List<Witnesses.RowTexts> rows, ColumnHabits whole, ColumnHabits part) {
    int both = 0;
    int held = 0;
    int equal = 0;
    int byChance = 0;
    for (int index = 0; index < rows.size(); index++) {
      Witnesses.RowTexts row = rows.get(index);
      int holds = holds(row, row, whole, part);
      both += Math.abs(holds);
      held += Math.max(0, holds);
      equal +=
          holds > 0 && Objects.equals(row.filled(whole.position), row.filled(part.position))
              ? 1
              : 0;
      byChance +=
          holds != 0
                  && holds(row, rows.get((index + rows.size() / 2) % rows.size()), whole, part) > 0
              ? 1
              : 0;
      if (both == 2 * LEAST_ROWS && held == 0) {
        break;
      }
    }
    return both < LEAST_ROWS || held - byChance < USUAL * both
        ? Optional.empty()
        : Optional.of(
            new Echo(
                whole,
                part,
                (double) held / both,
                (double) equal / both,
                Identifiers.display(part.name()) + " in " + Identifiers.display(whole.name())));
  }

  /** 1 if the one row's whole holds the other's part, -1 if not, and 0 if either is blank. */
  private static int holds(
      Witnesses.RowTexts one, Witnesses.RowTexts other, ColumnHabits whole, ColumnHabits part) {
    String outer = one.filled(whole.position);
    String inner = other.filled(part.position);
    return outer == null || inner == null
        ? 0
        : outer.toLowerCase(Locale.ROOT).contains(inner.toLowerCase(Locale.ROOT)) ? 1 : -1;
  }

  /** The run of the whole's words that is most like the part. */
  private static String nearest(String whole, String part) {
    List<MatchResult> words = WORD.matcher(whole).results().limit(MOST_WORDS).toList();
    String best = whole;
    double likeness = Double.NaN;
    for (int first = 0; first < words.size() && whole.length() <= LONGEST; first++) {
      for (int last = first; last < words.size(); last++) {
        String run = whole.substring(words.get(first).start(), words.get(last).end());
        if (Math.abs(run.length() - part.length()) <= 2) {
          likeness = Double.isNaN(likeness) ? Similarity.of(whole, part) : likeness;
          double own = Similarity.of(run, part);
          if (own > likeness) {
            likeness = own;
            best = run;
          }
        }
      }
    }
    return best;
  }
}
