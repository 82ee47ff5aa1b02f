package io.civilizer.cleaning.detect;

import io.civilizer.core.linkage.Edge;
import io.civilizer.core.linkage.Joins;
import io.civilizer.core.profile.ColumnProfile;
import io.civilizer.core.profile.Origin;
import io.civilizer.core.profile.ValueSketch;
import io.civilizer.core.text.Similarity;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.tools.RelBuilder;

/** Integrity: values of a foreign key that its target lacks. */
final class DanglingReferenceDetector implements Detector {
  /**
   * The precision when nearly every other value is there; with many missing, the target is at
   * fault.
   */
  private static final double PRECISION = 0.85;

  /** Suggestions compare each missing value with each key, up to this many pairs. */
  private static final long MOST_PAIRS = 5_000_000;

  @Override
  public List<Check> checks(Subject table) {
    return table.foreignKeys().stream()
        .filter(
            link ->
                link.origin() != Origin.DECLARED
                    && table.index().profile(link.to().table(), "check references").scanned()
                    && link.from().columns().size() == 1)
        .filter(
            link ->
                link.exactCoverage() < 1
                    || table.profile().column(link.from().columns().get(0)).distinctCount()
                        > ValueSketch.EXACT_VALUES
                    || target(table, link).distinctCount() > ValueSketch.EXACT_VALUES)
        .flatMap(link -> check(table, link).stream())
        .toList();
  }

  private static Optional<Check> check(Subject table, Edge link) {
    String column = link.from().columns().get(0);
    RelBuilder plan = table.rows();
    plan.project(plan.field(column))
        .filter(plan.isNotNull(plan.field(0)))
        .distinct()
        .push(keys(table, link).build());
    List<Object[]> missing =
        table.run(
            plan.antiJoin(
                Joins.equal(plan.getRexBuilder(), plan.field(2, 0, 0), plan.field(2, 1, 0))));

    ColumnProfile target = target(table, link);
    boolean suggests =
        !missing.isEmpty()
            && target.type().isText()
            && table.profile().column(column).type().isText()
            && missing.size() * target.distinctCount() <= MOST_PAIRS;
    Map<String, String> normalKeys = new HashMap<>();
    if (suggests) {
      table
          .run(keys(table, link))
          .forEach(row -> normalKeys.put((String) row[0], Text.normalize((String) row[0])));
    }
    double precision = PRECISION * link.coverage();
    String reason = "It refers to " + link.to() + ", which has no such value.";
    Map<Object, Doubt> doubts = new HashMap<>();
    for (Object[] row : missing) {
      String normal = Text.normalize(Values.text(row[0]));
      List<String> near =
          normalKeys.entrySet().stream()
              .filter(
                  key -> key.getValue().equals(normal) || Similarity.isTypo(key.getValue(), normal))
              .map(Map.Entry::getKey)
              .limit(2)
              .toList();
      doubts.put(
          row[0],
          near.size() == 1
              ? Doubt.suggesting(Doubt.Kind.INTEGRITY, precision, near.get(0), reason)
              : new Doubt(Doubt.Kind.INTEGRITY, precision, null, reason));
    }
    return doubts.isEmpty()
        ? Optional.empty()
        : Optional.of(Doubt.ofValues(table.position(column), doubts));
  }

  private static RelBuilder keys(Subject table, Edge link) {
    RelBuilder plan = table.queries().from(link.to().table());
    return plan.project(
            plan.field(
                table
                    .queries()
                    .catalog()
                    .describe(link.to().table())
                    .require(link.to().columns().get(0))))
        .filter(plan.isNotNull(plan.field(0)));
  }

  private static ColumnProfile target(Subject table, Edge link) {
    return table
        .index()
        .profile(link.to().table(), "check references")
        .column(link.to().columns().get(0));
  }
}
