package io.civilizer.cleaning.model;

import io.civilizer.cleaning.evidence.ColumnHabits;
import io.civilizer.cleaning.evidence.Measures;
import io.civilizer.cleaning.evidence.Sign;
import io.civilizer.cleaning.evidence.Slip;
import io.civilizer.core.text.Similarity;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that is known against one cell.
 *
 * @param value null for a blank
 * @param context the measures of its column, its value and its row
 */
public record CellEvidence(
    ColumnHabits column, @Nullable String value, List<Sign> signs, List<Measures> context) {
  /** Whether there is anything for the model to weigh. */
  public boolean isDoubtful() {
    for (Sign sign : signs) {
      if (!sign.isQuestion()) {
        return true;
      }
    }
    return false;
  }

  /** The rows of its column that have its value, or are blank too. */
  public long alike() {
    return value == null
        ? Math.max(1, column.sample.codes.length - column.sample.present)
        : column.count(value);
  }

  public List<Measures> measures() {
    List<Measures> all = new ArrayList<>(context);
    signs.forEach(sign -> all.add(sign.measures));
    return all;
  }

  /** What any sign suggests; empty stands for NULL. */
  public List<Optional<String>> suggestions() {
    List<Optional<String>> all = new ArrayList<>();
    for (Sign sign : signs) {
      for (Optional<String> other : sign.suggestions) {
        if (!all.contains(other) && !Objects.equals(other.orElse(null), value)) {
          all.add(other);
        }
      }
    }
    return all;
  }

  /** The measures of one of the {@link #suggestions}. */
  public Measures of(Optional<String> suggestion) {
    Measures measures =
        new Measures()
            .with("suggestion.rivals", suggestions().size() - 1)
            .with("suggestion.is_null", suggestion.isEmpty());
    int backers = 0;
    int suggesting = 0;
    for (Sign sign : signs) {
      suggesting += sign.suggestions.isEmpty() ? 0 : 1;
      if (sign.suggestions.contains(suggestion)) {
        backers++;
        measures.with(
            "suggestion.by_" + sign.witness.replace(' ', '_'),
            1.0 / (1 + sign.suggestions.indexOf(suggestion)));
      }
    }
    measures
        .with("suggestion.backers", backers)
        .with("suggestion.rival_backers", suggesting - backers);
    suggestion.ifPresent(
        text -> {
          measures.with("suggestion.rows", (double) column.counts.getOrDefault(text, 0L));
          if (value != null && text.length() + value.length() <= 400) {
            measures
                .with(Slip.between(value, text).measure("suggestion"), true)
                .with("suggestion.likeness", Similarity.of(value, text));
          }
        });
    return measures;
  }
}
