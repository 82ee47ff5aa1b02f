package io.civilizer.cleaning;

import io.civilizer.cleaning.budget.CleaningPlanFunction;
import io.civilizer.cleaning.clean.CleanFunction;
import io.civilizer.cleaning.duplicate.DuplicatesFunction;
import io.civilizer.cleaning.lineage.CellLineageFunction;
import io.civilizer.cleaning.lineage.CleanlinessFunction;
import io.civilizer.cleaning.lineage.SampledCleanliness;
import io.civilizer.cleaning.operator.Placement;
import io.civilizer.cleaning.quality.QualityFunctions;
import io.civilizer.cleaning.quality.TableQuality;
import io.civilizer.cleaning.repair.BulkRepairs;
import io.civilizer.cleaning.repair.DependencyProcedures;
import io.civilizer.cleaning.repair.RepairAudit;
import io.civilizer.cleaning.repair.RepairProcedures;
import io.civilizer.cleaning.repair.StoredRepairs;
import io.civilizer.cleaning.repair.WriteBack;
import io.civilizer.core.index.Examiner;
import io.civilizer.core.quality.Cleanliness;
import io.civilizer.core.source.TableSchema;
import io.civilizer.planner.extension.Context;
import io.civilizer.planner.extension.Extension;
import io.civilizer.planner.extension.Procedure;
import io.civilizer.planner.extension.ResultCleanliness;
import io.civilizer.planner.extension.TableFunction;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;

/** All that this module adds to the planner. */
public final class CleaningExtension implements Extension {
  @Override
  public List<TableFunction> functions() {
    return List.of(
        QualityFunctions.ERRORS,
        QualityFunctions.CONFLICTS,
        DuplicatesFunction.INSTANCE,
        CleanlinessFunction.INSTANCE,
        new CellLineageFunction(),
        CleaningPlanFunction.INSTANCE,
        new CleanFunction());
  }

  @Override
  public List<Procedure> procedures() {
    return Stream.of(
            RepairProcedures.ALL,
            BulkRepairs.ALL,
            DependencyProcedures.ALL,
            List.of(WriteBack.INSTANCE))
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public RelNode overlay(RelNode rows, TableSchema table, Context context) {
    return StoredRepairs.applyTo(rows, table, context);
  }

  @Override
  public List<RelOptRule> rules() {
    return Placement.FILTER_RULES;
  }

  @Override
  public RelNode place(RelNode plan) {
    return Placement.place(plan);
  }

  @Override
  public List<Examiner> examiners(Context context) {
    return List.of(new RepairAudit(context), new TableQuality(context));
  }

  @Override
  public Optional<Cleanliness> cleanliness(Context context) {
    return Optional.of(new TableQuality(context));
  }

  @Override
  public Optional<ResultCleanliness.Handler> cleanlinessHandler(Context context) {
    return Optional.of(new SampledCleanliness(context));
  }
}
