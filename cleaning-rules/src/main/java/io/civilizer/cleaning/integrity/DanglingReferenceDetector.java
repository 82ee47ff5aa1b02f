package io.civilizer.cleaning.integrity;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.civilizer.cleaning.detect.Detector;
import io.civilizer.cleaning.detect.Subject;
import io.civilizer.cleaning.detect.TypoIndex;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.linkage.Edge;
import io.civilizer.discovery.linkage.JoinConditions;
import io.civilizer.discovery.metrics.OrphanRows;
import io.civilizer.discovery.profile.Origin;
import io.civilizer.discovery.profile.TableProfile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.RelBuilder;

/** Values of a foreign key that its target lacks. */
public final class DanglingReferenceDetector implements Detector {
  /**
   * The precision when nearly all other values are in the target. It falls as more are missing,
   * since the target is then more likely incomplete.
   */
  private static final double PRECISION = 0.95;

  /** The most missing values that are held, and the most keys among which a near one is sought. */
  private static final int MOST_VALUES = 200_000;

  /** Suggestions compare each missing value with each key, up to this many pairs. */
  private static final long MOST_PAIRS = 2_000_000_000;

  @Override
  public List<Check> checks(Subject table) {
    return table.foreignKeys().stream()
        // A weak link within one table is usually chance: most columns of numbers lie largely
        // within their own table's serial key.
        .filter(
            link ->
                link.weight() >= Subject.SURE_LINK
                    || !link.to().table().equals(link.from().table()))
        .filter(
            link ->
                target(table, link).scanned()
                    && OrphanRows.mayExist(link, table.snapshot().index()))
        .flatMap(link -> check(table, link).stream())
        .toList();
  }

  private static Optional<Check> check(Subject table, Edge link) {
    List<String> columns = link.from().columns();
    RelBuilder plan = table.queries().builder().push(table.scan());
    plan.project(plan.fields(columns));
    plan.filter(Lists.transform(plan.fields(), plan::isNotNull)).distinct().push(keys(table, link));
    plan.antiJoin(JoinConditions.ofLink(plan, link::match));
    List<List<String>> missing;
    try {
      missing =
          table
              .queries()
              .run(plan.sortLimit(0, MOST_VALUES, plan.fields()).build())
              .toList()
              .stream()
              .map(row -> Stream.of(row).map(Values::text).toList())
              .toList();
    } catch (CivilizerException failure) {
      // An engine that cannot compare loosely still looks for the table's other errors.
      if (link.isExact() || failure.state() != SqlState.UNSUPPORTED) {
        throw failure;
      }
      return Optional.empty();
    }
    if (missing.isEmpty()) {
      return Optional.empty();
    }
    List<Integer> positions = columns.stream().map(table::position).toList();
    long dangling =
        columns.size() > 1
            ? missing.size()
            : missing.stream()
                .mapToLong(values -> table.counts(positions.get(0)).getOrDefault(values.get(0), 1L))
                .sum();
    // The more rows dangle, the more likely the column is just written differently from its target,
    // and not wrong.
    double precision =
        PRECISION
            * Math.min(1, link.weight() / Subject.SURE_LINK)
            * Math.max(0.15, 1 - (double) dangling / table.profile().rowCount());
    // A declaration leaves no doubt that the values should be there.
    double trust = link.origin() == Origin.DECLARED ? 1 : Math.pow(link.coverage(), 2);
    Doubt plain =
        Doubt.of(
            Doubt.Kind.INTEGRITY,
            link.from() + " -> " + link.to(),
            precision * trust / columns.size(),
            "It refers to " + link.to() + ", which has no such value.");
    List<String> keys = suggestible(table, link, missing.size());
    TypoIndex typoIndex = new TypoIndex(Lists.transform(keys, Text::canonical));
    Map<List<String>, Doubt> doubts = new HashMap<>();
    for (List<String> values : missing) {
      String normal = Text.canonical(values.get(0));
      List<TypoIndex.Match> near =
          typoIndex.nearest(normal, keys.size()).stream()
              .filter(
                  match ->
                      match.edits() == 0
                          || isMistyped(normal, Text.canonical(keys.get(match.index()))))
              .toList();
      doubts.put(
          values,
          near.size() == 1
              ? plain.withPrecision(precision).suggesting(keys.get(near.get(0).index()), 0.95)
              : plain);
    }
    return Optional.of(
        row -> {
          List<String> values = new ArrayList<>(positions.size());
          for (int column : positions) {
            values.add(Strings.nullToEmpty(row.text(column)));
          }
          Doubt doubt = doubts.get(values);
          if (doubt != null) {
            positions.forEach(column -> row.doubt(column, doubt));
          }
        });
  }

  /**
   * Whether the two differ in more than their digits. "C-1041" for "C-1042" is another key, not a
   * typo.
   */
  private static boolean isMistyped(String value, String key) {
    CharMatcher digits = CharMatcher.inRange('0', '9');
    return !digits.removeFrom(value).equals(digits.removeFrom(key));
  }

  /** The keys from which a suggestion may be taken. */
  private static List<String> suggestible(Subject table, Edge link, int missing) {
    long keys = target(table, link).column(link.to().columns().get(0)).distinctCount();
    return link.from().columns().size() == 1
            && table.profile().column(link.from().columns().get(0)).type().isText()
            && keys <= MOST_VALUES
            && keys * missing <= MOST_PAIRS
        ? table.queries().run(keys(table, link)).toList().stream()
            .map(row -> Values.text(row[0]))
            .distinct()
            .sorted()
            .toList()
        : List.of();
  }

  private static RelNode keys(Subject table, Edge link) {
    TableSchema schema = table.queries().catalog().describe(link.to().table());
    RelBuilder plan = table.queries().builder().push(table.scan(link));
    plan.project(plan.fields(link.to().columns().stream().map(schema::require).toList()));
    return plan.filter(plan.isNotNull(plan.field(0))).build();
  }

  private static TableProfile target(Subject table, Edge link) {
    return table.snapshot().index().profile(link.to().table(), "check references");
  }
}
