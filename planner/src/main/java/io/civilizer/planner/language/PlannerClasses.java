package io.civilizer.planner.language;

import com.google.common.reflect.Reflection;
import io.civilizer.core.cancel.Cancellation;
import io.civilizer.core.setting.Settings;
import io.civilizer.planner.estimate.PlanEstimates;
import io.civilizer.planner.parse.StatementParser;
import java.util.Map;

/** The planner's classes whose first use takes long, as that of its tables of operators does. */
public final class PlannerClasses {
  private PlannerClasses() {}

  /** Makes that first use, in the order in which a statement would. */
  public static void initialize() {
    var unusedQuery =
        QueryCompiler.newCluster(new Cancellation(), PlanEstimates::builtIn).getMetadataQuery();
    var unusedNode = StatementParser.parse("SELECT a FROM t WHERE b = 1", new Settings(Map.of()));
    Reflection.initialize(CatalogFunctions.class, QueryValidator.class, PlanConverter.class);
  }
}
