package io.civilizer.planner.extension;

import io.civilizer.core.index.Examiner;
import io.civilizer.core.quality.Cleanliness;
import io.civilizer.core.source.TableSchema;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.RelNode;

/** A part of the product that adds to the SQL language, to planning or to {@code index}. */
public interface Extension {
  List<TableFunction> functions();

  List<Procedure> procedures();

  /** What a query sees in place of {@code rows}, which start with the table's columns. */
  RelNode overlay(RelNode rows, TableSchema table, Context context);

  /** Rules that run together with those that move filters. */
  List<RelOptRule> rules();

  /** Moves its operators to their cheapest positions, once the filters have moved. */
  RelNode place(RelNode plan);

  List<Examiner> examiners(Context context);

  /** What it knows of errors. One extension of a session must know. */
  Optional<Cleanliness> cleanliness(Context context);

  /** How those errors reach a plan's result. */
  default Optional<ResultCleanliness.Handler> cleanlinessHandler(Context context) {
    return Optional.empty();
  }
}
