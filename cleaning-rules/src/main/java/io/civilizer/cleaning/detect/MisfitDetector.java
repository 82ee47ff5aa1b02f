package io.civilizer.cleaning.detect;

import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The few cells that keep a column of numbers or dates from having that type. */
final class MisfitDetector implements Detector {
  /** Below this share of fitting cells, the column is text in its own right. */
  private static final double MOSTLY = 0.8;

  /** From this share on a misfit is probably wrong. Below it, it may be a code of another kind. */
  private static final double NEARLY_ALL = 0.9;

  private static final int MOST_MISFITS = 10_000;
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?\\p{Sc}?[.,]?\\d[\\d.,' ]*+([eE][-+]?\\d+)?\\p{Sc}?");
  private static final Pattern DATE =
      Pattern.compile("\\d{1,4}([-/.])\\d\\d?\\1\\d{1,4}([ T].{4,})?");
  private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  @Override
  public List<Check> checks(Subject table) {
    return table.profile().columns().stream()
        .filter(column -> column.type().isText())
        .filter(
            column ->
                column.patterns().stream()
                        .filter(pattern -> pattern.format().matches("[^aA]*"))
                        .mapToDouble(ColumnProfile.Share::fraction)
                        .sum()
                    >= MOSTLY / 2)
        .flatMap(
            column ->
                Stream.<Check>of(
                    new Misfits(
                        table.position(column.name()),
                        "number",
                        text -> NUMBER.matcher(text).matches()),
                    new Misfits(table.position(column.name()), "date", MisfitDetector::isDate)))
        .toList();
  }

  private static boolean isDate(String text) {
    return DATE.matcher(text).matches()
        && (!ISO_DATE.matcher(text).matches() || Values.parse(text, ColumnType.DATE) != null);
  }

  private static final class Misfits implements Check {
    private final int column;
    private final String kind;
    private final Predicate<String> fits;
    private final List<Row> misfits = new ArrayList<>();
    private long fitting;

    Misfits(int column, String kind, Predicate<String> fits) {
      this.column = column;
      this.kind = kind;
      this.fits = fits;
    }

    @Override
    public void inspect(Row row, Consumer<Finding> findings) {
      if (misfits.size() < MOST_MISFITS
          && row.get(column) instanceof String text
          && !Text.isNullMarker(text)) {
        if (fits.test(text.strip())) {
          fitting++;
        } else {
          misfits.add(row);
        }
      }
    }

    @Override
    public void finish(Consumer<Finding> findings) {
      double share = (double) fitting / (fitting + misfits.size());
      if (share >= MOSTLY) {
        Doubt doubt =
            new Doubt(
                Doubt.Kind.OUTLIER,
                share >= NEARLY_ALL ? 0.7 : 0.4,
                null,
                "It is not a " + kind + ", as " + Text.percent(share) + " of its column are.");
        misfits.forEach(row -> findings.accept(new Finding(row, column, doubt)));
      }
    }
  }
}
