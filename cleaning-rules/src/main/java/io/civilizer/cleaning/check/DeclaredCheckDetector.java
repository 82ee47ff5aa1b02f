package io.civilizer.cleaning.check;

import io.civilizer.cleaning.detect.Detector;
import io.civilizer.cleaning.detect.Subject;
import io.civilizer.core.decision.DeclaredCheck;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.TableName;
import io.civilizer.core.quality.Doubt;
import io.civilizer.core.text.Text;
import io.civilizer.core.time.SessionZone;
import io.civilizer.core.type.Values;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.language.BuiltIns;
import io.civilizer.planner.language.SqlCompiler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.tools.RelBuilder;

/** The cells that violate a declared check, whatever its tolerance. */
public final class DeclaredCheckDetector implements Detector {
  /** A person has said that some cell of such a row is wrong. */
  private static final double PRECISION = 0.99;

  /** Where many cells share the blame, each is still flagged. */
  private static final double LEAST_SHARE = 2 * Doubt.LEAST_PRECISION;

  /** The most violating values of one check that are held. */
  private static final int MOST_VALUES = 200_000;

  @Override
  public String inputs(TableName table, WorkspaceSnapshot snapshot) {
    List<Object> inputs = new ArrayList<>();
    for (DeclaredCheck check : snapshot.decisions().checks().on(table)) {
      inputs.add(List.of(check.text(), check.label()));
      for (String name : CheckSyntax.targets(check.text())) {
        snapshot.decisions().views().all().stream()
            .filter(view -> view.name().equalsIgnoreCase(name))
            .flatMap(view -> view.withUpstream(snapshot.decisions().views().all()).stream())
            .forEach(
                view -> {
                  inputs.add(view.definition());
                  view.tables().values().forEach(read -> inputs.add(state(read, snapshot)));
                });
        snapshot.index().tablesNamed(name).forEach(target -> inputs.add(state(target, snapshot)));
      }
    }
    return inputs.isEmpty() ? "" : inputs.toString();
  }

  @Override
  public List<Check> checks(Subject subject) {
    TableName name = subject.profile().name();
    WorkspaceSnapshot snapshot = subject.snapshot();
    List<Check> checks = new ArrayList<>();
    for (DeclaredCheck declared : snapshot.decisions().checks().on(name)) {
      CheckedTables tables =
          new CheckedTables(
              subject.queries(),
              snapshot,
              new SqlCompiler(
                  subject.queries(),
                  snapshot,
                  SessionZone.UTC.id(),
                  () -> BuiltIns.of(List.of()),
                  view -> Optional.empty()),
              new HashSet<>());
      CheckedTable table = new CheckedTable(name, tables.open(name).columns(), subject::scan);
      try {
        if (tables.read(table, declared.text()) instanceof Expectation.OfRows expectation) {
          checks.add(check(declared, expectation, new Violations(table, tables), subject));
        }
      } catch (CivilizerException failure) {
        subject.queries().cancellation().check();
        // Findings are stored, so they must not be made while a source is only out of reach.
        if (CheckRunner.OUTAGES.contains(failure.state())) {
          throw failure;
        }
        subject.warn("The check " + declared.label() + " marks no cells. " + failure.getMessage());
      }
    }
    return checks;
  }

  private static Check check(
      DeclaredCheck declared,
      Expectation.OfRows expectation,
      Violations violations,
      Subject subject) {
    List<String> columns = expectation.columns();
    RelBuilder plan = violations.values(expectation);
    Map<List<Optional<String>>, Long> violating = new HashMap<>();
    subject
        .queries()
        .run(plan.sortLimit(0, MOST_VALUES, plan.fields()).build())
        .forEach(
            row ->
                violating.put(
                    Stream.of(row)
                        .limit(columns.size())
                        .map(value -> Optional.ofNullable(Values.textOrNull(value)))
                        .toList(),
                    (Long) row[columns.size()]));
    if (violating.size() == MOST_VALUES) {
      subject.warn(
          "The check "
              + declared.label()
              + " marks only the cells of its first "
              + Text.count(MOST_VALUES, "violating value")
              + ".");
    }
    List<Integer> positions = columns.stream().map(subject::position).toList();
    List<String> blamed =
        expectation instanceof Expectation.Determines rule ? List.of(rule.dependent()) : columns;
    Doubt doubt =
        Doubt.of(
            Doubt.Kind.INTEGRITY,
            "check " + declared.text(),
            PRECISION,
            "It violates the check " + declared.label() + ".");
    return row -> {
      Long rows =
          violating.isEmpty()
              ? null
              : violating.get(
                  positions.stream().map(column -> Optional.ofNullable(row.text(column))).toList());
      if (rows != null) {
        // Of the rows that share a key, one may be right.
        double wrong = expectation instanceof Expectation.Unique ? 1 - 1.0 / rows : 1;
        for (String column : blamed) {
          row.doubt(
              subject.position(column),
              doubt
                  .withPrecision(Math.max(LEAST_SHARE, PRECISION * wrong / blamed.size()))
                  .relyingOn(columns.stream().filter(other -> !other.equals(column)).toList()));
        }
      }
    };
  }

  /** Changes when the table is indexed anew, or cleaned otherwise. */
  private static List<Object> state(TableName table, WorkspaceSnapshot snapshot) {
    return List.of(
        snapshot.index().find(table).map(TableProfile::indexedAtMillis).orElse(0L),
        snapshot.decisions().verdicts().actionsOn(table),
        snapshot.decisions().rules().on(table));
  }
}
