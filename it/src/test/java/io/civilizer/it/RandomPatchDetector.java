package io.civilizer.it;

import io.civilizer.cleaning.detect.Detector;
import io.civilizer.cleaning.detect.Subject;
import io.civilizer.core.quality.Doubt;
import java.util.List;
import java.util.Objects;
import java.util.Random;

/**
 * Suggests arbitrary values for the tables of {@link PlacementPropertyTest}, and mends their units.
 */
public final class RandomPatchDetector implements Detector {
  @Override
  public List<Check> checks(Subject table) {
    if (!table.profile().name().table().startsWith(PlacementPropertyTest.PREFIX)) {
      return List.of();
    }
    return List.of(
        row -> {
          for (String name : PlacementPropertyTest.COLUMNS) {
            int column = table.position(name);
            Random random =
                new Random(
                    Objects.hash(
                            name,
                            row.text(table.position("id")),
                            row.text(column),
                            table.profile().name().table())
                        * 7919L);
            if (String.valueOf(row.text(column)).endsWith("oz") || random.nextInt(7) == 0) {
              row.doubt(
                  column,
                  Doubt.outlier("random", 0.99, "At random.")
                      .suggesting(
                          Objects.toString(PlacementPropertyTest.value(name, random), null), 1));
            }
          }
        });
  }
}
