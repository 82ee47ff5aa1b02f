package io.civilizer.cleaning.check;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.decision.DeclaredCheck;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.name.Identifiers;
import io.civilizer.core.name.NameLookup;
import io.civilizer.core.name.TableName;
import io.civilizer.core.text.Text;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.Instants;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.profile.Key;
import io.civilizer.discovery.profile.TableProfile;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.tools.RelBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Runs the checks of one table on its cleaned rows. Whatever keeps a check from being evaluated
 * becomes that check's result, and the others go on.
 */
final class CheckRunner {
  /** Failures that every check would meet again, each after its own wait. */
  static final Set<SqlState> OUTAGES = Set.of(SqlState.UNREACHABLE, SqlState.CONNECTION_LOST);

  /** Without a known key, this many of its first columns show which row an example is. */
  private static final int NAMING_COLUMNS = 2;

  private final CheckedTables tables;
  private final CheckedTable table;
  private final int examples;
  private final LocalDateTime now =
      LocalDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.SECONDS);
  private final Map<DeclaredCheck, CheckResult> results = new HashMap<>();

  private CheckRunner(CheckedTables tables, CheckedTable table, int examples) {
    this.tables = tables;
    this.table = table;
    this.examples = examples;
  }

  /**
   * A result for each of the checks, which are all on one table, in their order. A view that lists
   * the results of checks is checked without its own, which would have no end.
   */
  static List<CheckResult> run(CheckedTables tables, List<DeclaredCheck> checks, int examples) {
    TableName name = checks.get(0).table();
    if (!tables.beingChecked().add(name)) {
      return List.of();
    }
    try {
      return new CheckRunner(tables, tables.open(name), examples).run(checks);
    } catch (CivilizerException failure) {
      tables.queries().cancellation().check();
      return checks.stream().map(check -> CheckResult.error(check, failure)).toList();
    } finally {
      tables.beingChecked().remove(name);
    }
  }

  private List<CheckResult> run(List<DeclaredCheck> checks) {
    Map<DeclaredCheck, Expectation> read = new LinkedHashMap<>();
    checks.forEach(
        check -> attempt(check, () -> read.put(check, tables.read(table, check.text()))));
    if (!read.isEmpty()) {
      measure(read);
    }
    return checks.stream().map(check -> requireNonNull(results.get(check))).toList();
  }

  private void measure(Map<DeclaredCheck, Expectation> checks) {
    CheckPass pass;
    try {
      pass = new CheckPass(table, tables, checks.values().stream().distinct().toList(), now);
    } catch (CivilizerException failure) {
      tables.queries().cancellation().check();
      if (checks.size() == 1 || OUTAGES.contains(failure.state())) {
        checks.keySet().forEach(check -> results.put(check, CheckResult.error(check, failure)));
      } else {
        // One cast or division may have ended the pass. Alone, each check shows whose it was.
        checks.forEach((check, expectation) -> measure(Map.of(check, expectation)));
      }
      return;
    }
    checks.forEach(
        (check, expectation) ->
            attempt(check, () -> results.put(check, judge(check, expectation, pass))));
  }

  private void attempt(DeclaredCheck check, Runnable work) {
    try {
      work.run();
    } catch (CivilizerException failure) {
      tables.queries().cancellation().check();
      results.put(check, CheckResult.error(check, failure));
    }
  }

  private CheckResult judge(DeclaredCheck check, Expectation expectation, CheckPass pass) {
    long rows = pass.rows();
    if (expectation instanceof Expectation.OfRows ofRows) {
      return judgeRows(check, ofRows, pass.violations(ofRows).orElseGet(() -> count(ofRows)), rows);
    }
    boolean holds;
    String detail;
    if (expectation instanceof Expectation.RowCount bounds) {
      holds = rows >= bounds.least() && rows <= bounds.most();
      detail = "It has " + Text.count(rows, "row") + ".";
    } else if (expectation instanceof Expectation.Freshness freshness) {
      Object latest = Instants.withoutOffsets(pass.latest(freshness));
      LocalDateTime oldest = now.minus(freshness.age());
      holds =
          latest instanceof LocalDate day
              ? !day.isBefore(oldest.toLocalDate())
              : latest instanceof LocalDateTime moment && !moment.isBefore(oldest);
      detail =
          latest == null
              ? "It has no value up to now."
              : "The latest value is " + Values.text(latest) + ".";
    } else {
      List<String> faults =
          ((Expectation.HasColumns) expectation).expected().stream().flatMap(this::fault).toList();
      holds = faults.isEmpty();
      detail = holds ? "It has them all." : String.join(" ", faults);
    }
    return new CheckResult(check, CheckResult.Status.of(holds), null, rows, detail, List.of());
  }

  private CheckResult judgeRows(
      DeclaredCheck check, Expectation.OfRows expectation, long violations, long rows) {
    // In decimals, since 0.29 * 100 is less than 29 in floating point.
    long allowed =
        BigDecimal.valueOf(check.tolerance()).multiply(BigDecimal.valueOf(rows)).longValue();
    boolean holds = violations <= allowed;
    return new CheckResult(
        check,
        CheckResult.Status.of(holds),
        violations,
        rows,
        "Violated by "
            + Text.count(violations, "row")
            + String.format(Locale.ROOT, " of %,d", rows)
            + (check.tolerance() == 0
                ? "."
                : "; the tolerance allows " + Text.count(allowed, "row") + "."),
        holds || examples == 0 ? List.of() : examples(expectation));
  }

  private Stream<String> fault(Expectation.Expected expected) {
    List<Column> found = NameLookup.matching(expected.name(), table.columns(), Column::name);
    String column = "Column " + Identifiers.display(expected.name());
    if (found.isEmpty()) {
      return Stream.of(column + " is missing.");
    }
    TypeFamily family = expected.family();
    return family == null || family.holds(found.get(0).type())
        ? Stream.empty()
        : Stream.of(column + " is " + found.get(0).type() + ", and not " + family + ".");
  }

  private long count(Expectation.OfRows check) {
    RelBuilder plan = new Violations(table, tables).values(check);
    plan.aggregate(plan.groupKey(), plan.sum(plan.field(check.columns().size())));
    return tables.queries().run(plan.build()).toList().get(0)[0] instanceof Number sum
        ? sum.longValue()
        : 0;
  }

  private List<Map<String, @Nullable Object>> examples(Expectation.OfRows check) {
    List<String> shown = Stream.concat(naming(), check.columns().stream()).distinct().toList();
    RelBuilder plan = new Violations(table, tables).rows(check);
    plan.project(plan.fields(table.positions(shown)));
    if (check instanceof Expectation.OfEachRow) {
      plan.limit(0, examples);
    } else {
      // Rows that clash come together.
      plan.sortLimit(
          0,
          examples,
          plan.fields(
              Stream.concat(check.columns().stream(), shown.stream())
                  .distinct()
                  .map(shown::indexOf)
                  .toList()));
    }
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    for (Object[] cells : tables.queries().run(plan.build()).toList()) {
      Map<String, @Nullable Object> row = new LinkedHashMap<>();
      shown.forEach(column -> row.put(column, cells[row.size()]));
      rows.add(row);
    }
    return rows;
  }

  private Stream<String> naming() {
    List<String> all = Column.names(table.columns());
    return tables
        .snapshot()
        .index()
        .find(table.name())
        .flatMap(TableProfile::primaryKey)
        .map(Key::columns)
        .filter(all::containsAll)
        .map(List::stream)
        .orElseGet(() -> all.stream().limit(NAMING_COLUMNS));
  }
}
