package io.civilizer.cleaning.detect;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.civilizer.cleaning.repair.RowKeys;
import io.civilizer.cleaning.repair.StoredRepairs;
import io.civilizer.core.index.Examiner;
import io.civilizer.core.linkage.Edge;
import io.civilizer.core.profile.TableProfile;
import io.civilizer.core.quality.Cell;
import io.civilizer.core.quality.Suggestion;
import io.civilizer.core.quality.Suspect;
import io.civilizer.core.quality.Verdict;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.source.TableSchema;
import io.civilizer.core.store.IndexWriter;
import io.civilizer.core.type.Values;
import io.civilizer.planner.extension.Context;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.tools.RelBuilder;

/** Runs every detector over one pass of a table's rows, and stores the suspect cells. */
public final class Detection implements Examiner {
  private static final List<Detector> DETECTORS =
      List.of(
          new MisspellingDetector(),
          new MisfitDetector(),
          new ExtremeNumberDetector(),
          new DuplicateDetector(),
          new DependencyDetector(),
          new DanglingReferenceDetector());

  private final Context context;

  public Detection(Context context) {
    this.context = context;
  }

  @Override
  public void examine(TableProfile profile, List<Edge> edges, IndexWriter writer) {
    Subject subject = new Subject(profile, edges, writer.index(), context);
    List<Detector.Check> checks =
        DETECTORS.stream().flatMap(detector -> detector.checks(subject).stream()).toList();
    Map<Cell, List<Finding>> findings = new LinkedHashMap<>();
    Consumer<Finding> collector =
        finding ->
            findings
                .computeIfAbsent(
                    new Cell(
                        profile.name().column(profile.columns().get(finding.column()).name()),
                        finding.row().key()),
                    cell -> new ArrayList<>())
                .add(finding);
    if (!checks.isEmpty()) {
      scan(profile, checks, row -> checks.forEach(check -> check.inspect(row, collector)));
      checks.forEach(check -> check.finish(collector));
    }

    // The detectors saw the repairs. What was wrong before them is kept, to show again after an
    // undo.
    Set<Cell> repaired =
        context.decisions().repairs(profile.name()).stream()
            .filter(repair -> repair.status() == Verdict.Status.APPLIED)
            .map(Verdict::cell)
            .collect(toSet());
    List<Suspect> suspects = new ArrayList<>();
    findings.forEach((cell, found) -> suspects.add(suspect(cell, found)));
    writer.index().suspects(profile.name()).stream()
        .filter(suspect -> repaired.contains(suspect.cell()))
        .forEach(suspects::add);
    writer.putSuspects(profile.name(), suspects);
  }

  private void scan(TableProfile profile, List<Detector.Check> checks, Consumer<Row> action) {
    SourceScan scan = context.scan(profile.name());
    TableSchema table = scan.schema();
    int width = table.columns().size();
    List<String> key = RowKeys.of(table, Optional.of(profile), context.decisions());
    RelBuilder plan = context.builder().push(table.isFile() ? scan.numbered() : scan);
    List<RexNode> columns = new ArrayList<>(plan.fields());
    columns.addAll(width, plan.fields(key));
    plan.push(StoredRepairs.applyTo(plan.project(columns).build(), table, context));
    if (profile.sampledRows() < profile.rowCount()) {
      plan.filter(plan.or(checks.stream().map(check -> check.concerns(plan)).toList()));
    }
    context.run(plan.build()).forEach(cells -> action.accept(new Row(cells, width, key)));
  }

  /** Kinds of evidence count as independent; of one kind, only the strongest counts. */
  private static Suspect suspect(Cell cell, List<Finding> findings) {
    Map<Doubt.Kind, Doubt> strongest = new EnumMap<>(Doubt.Kind.class);
    findings.forEach(
        finding ->
            strongest.merge(
                finding.doubt().kind(),
                finding.doubt(),
                BinaryOperator.maxBy(Comparator.comparingDouble(Doubt::precision))));
    Row row = findings.get(0).row();
    return new Suspect(
        cell,
        row.fileRow(),
        Values.textOrNull(row.get(findings.get(0).column())),
        strongest.values().stream()
            .mapToDouble(doubt -> 1 - doubt.precision())
            .reduce(1, (a, b) -> a * b),
        strongest.keySet().stream()
            .map(kind -> kind.name().toLowerCase(Locale.ROOT))
            .collect(joining(", ")),
        findings.stream()
            .map(finding -> finding.doubt().suggestion())
            .filter(Objects::nonNull)
            .max(Comparator.comparingDouble(Suggestion::confidence))
            .orElse(null),
        strongest.values().stream().map(Doubt::reason).collect(joining(" ")));
  }
}
