package io.civilizer.planner.split;

import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.source.SourceScan;
import io.civilizer.planner.extension.RuleConfig;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;

/** Starts a fragment at each scan. */
final class ScanAtSource extends RelRule<RuleConfig> {
  private final Catalog catalog;

  ScanAtSource(Catalog catalog) {
    super(new RuleConfig("ScanAtSource", top -> top.operand(SourceScan.class).noInputs()));
    this.catalog = catalog;
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    SourceScan scan = call.rel(0);
    call.transformTo(
        new AtSource(catalog.sources().get(catalog.sourceOf(scan.schema().name())), scan));
  }
}
