package io.civilizer.runtime.view;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.name.TableName;
import io.civilizer.core.setting.Setting;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.text.Text;
import io.civilizer.discovery.profile.Key;
import io.civilizer.discovery.profile.TableProfile;
import io.civilizer.discovery.store.WorkspaceSnapshot;
import io.civilizer.planner.estimate.PlanEstimates;
import io.civilizer.runtime.view.StoredView.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Computes one view's rows: from its inputs' changes where it can, and else anew. */
final class ViewMaintenance {
  private final ViewFiles files;
  private final WorkspaceSnapshot snapshot;

  /** The rows, what the next refresh needs, and how they came about, in words. */
  record Result(StoredView.Rows rows, StoredView.@Nullable Upkeep upkeep, String method) {}

  ViewMaintenance(ViewFiles files, WorkspaceSnapshot snapshot) {
    this.files = files;
    this.snapshot = snapshot;
  }

  /** Runs the plan; {@code why} completes "because ...". */
  Result recompute(RelNode plan, String why) {
    return new Result(StoredView.Rows.of(files.write(plan)), null, "recomputed, because " + why);
  }

  /**
   * Brings the old rows, if there are any, up to date.
   *
   * @param isUnchanged whether a source's table is as the old rows saw it
   */
  Result refresh(RelNode plan, Optional<StoredView> old, Predicate<TableName> isUnchanged) {
    Optional<String> objection = MaintainableShape.objection(plan);
    if (objection.isPresent()) {
      return recompute(plan, "it has " + objection.get());
    }
    MaintainableShape shape = new MaintainableShape(plan);
    List<StoredView.Input> before =
        old.map(StoredView::upkeep)
            .filter(upkeep -> upkeep.shape().equals(shape.digest()))
            .map(StoredView.Upkeep::inputs)
            .orElse(List.of());
    List<StoredView.Input> inputs = new ArrayList<>();
    for (ViewInput input : shape.inputs) {
      StoredView.Input copy = before.isEmpty() ? null : before.get(inputs.size());
      if (copy == null
          || !input.canUse(copy)
          || !(input.scan instanceof ViewScan || isUnchanged.test(input.name()))) {
        if (isTooLarge(input)) {
          return recompute(
              plan,
              input.name() + " has more rows than the setting " + Setting.MAINTAINED_ROWS.key());
        }
        copy = input.copy(key(input), files);
      }
      inputs.add(input.patch(copy, files));
    }
    if (before.isEmpty()) {
      return build(
          shape,
          inputs,
          old.isEmpty()
              ? "computed anew"
              : "recomputed, because a view below it, or its tables' columns or size, have"
                  + " changed");
    }
    return maintain(shape, old.orElseThrow(), before, inputs)
        .orElseGet(
            () -> build(shape, inputs, "recomputed, because its changes could not be applied"));
  }

  private Result build(MaintainableShape shape, List<StoredView.Input> inputs, String method) {
    RelNode rows = shape.over(rows(shape, inputs), files.builder());
    return shape.aggregate == null
        ? new Result(
            StoredView.Rows.of(files.write(rows)),
            new StoredView.Upkeep(shape.digest(), inputs, null),
            method)
        : regroup(shape, inputs, null, new ChangePlans(files).weighted(rows, 1), method);
  }

  /**
   * Applies the inputs' changes to the old rows. A join is linear in each input, so its change is a
   * sum with one term for each changed input. For three inputs: {@code dA * B * C + A' * dB * C +
   * A' * B' * dC}, where d marks a change and a prime the new rows.
   */
  private Optional<Result> maintain(
      MaintainableShape shape,
      StoredView old,
      List<StoredView.Input> before,
      List<StoredView.Input> inputs) {
    try {
      List<RelNode> terms = new ArrayList<>();
      long changed = 0;
      for (int index = 0; index < inputs.size(); index++) {
        Part changes = shape.inputs.get(index).changes(before.get(index), inputs.get(index), files);
        if (changes != null) {
          List<RelNode> rows = new ArrayList<>(rows(shape, inputs).subList(0, index));
          rows.add(files.read(changes));
          rows.addAll(rows(shape, before).subList(index + 1, inputs.size()));
          terms.add(shape.over(rows, files.builder()));
          changed += changes.rows();
        }
      }
      Part groups = requireNonNull(old.upkeep()).groups();
      StoredView.Upkeep upkeep = new StoredView.Upkeep(shape.digest(), inputs, groups);
      if (terms.isEmpty()) {
        return Optional.of(
            new Result(old.rows(), upkeep, "unchanged, as are the rows that it reads"));
      }
      String method =
          "maintained incrementally, from " + Text.count(changed, "row") + " that came or went";
      return groups == null
          ? new RowEdits(files, shape.copiedColumns())
              .apply(old.rows(), terms)
              .map(rows -> new Result(rows, upkeep, method))
          : Optional.of(regroup(shape, inputs, groups, files.union(terms), method));
    } catch (CivilizerException failure) {
      // The terms join new rows with old ones that never existed at the same time, which may raise
      // a data error such as division by zero. Recompute instead.
      if (!failure.state().code().startsWith("22")) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  private Result regroup(
      MaintainableShape shape,
      List<StoredView.Input> inputs,
      @Nullable Part old,
      RelNode changes,
      String method) {
    RunningAggregates groups = new RunningAggregates(requireNonNull(shape.aggregate), files);
    Part updated = groups.update(old, changes);
    return new Result(
        StoredView.Rows.of(files.write(shape.above(groups.result(updated)))),
        new StoredView.Upkeep(shape.digest(), inputs, updated),
        method);
  }

  private List<RelNode> rows(MaintainableShape shape, List<StoredView.Input> states) {
    return Streams.zip(
            shape.inputs.stream(), states.stream(), (input, state) -> input.rows(state, files))
        .toList();
  }

  private boolean isTooLarge(ViewInput input) {
    RelNode selected = input.selected(List.of(), files.builder());
    double rows =
        input.scan instanceof ViewScan view
            ? (double) view.stored.rows().count()
            : PlanEstimates.of(selected).getRowCount(selected);
    return rows > snapshot.configuration().settings().count(Setting.MAINTAINED_ROWS);
  }

  /** The key that a first repair of the table would most likely go by. */
  private List<String> key(ViewInput input) {
    if (!(input.scan instanceof SourceScan scan)) {
      return List.of();
    }
    return Optional.of(scan.schema().primaryKey())
        .filter(key -> !key.isEmpty())
        .or(
            () ->
                snapshot
                    .index()
                    .find(input.name())
                    .flatMap(TableProfile::primaryKey)
                    .map(Key::columns))
        .orElse(List.of());
  }
}
