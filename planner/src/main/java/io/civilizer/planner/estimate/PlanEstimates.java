package io.civilizer.planner.estimate;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;

/** Calcite's metadata query with our handlers: row counts, and cleanliness. */
public final class PlanEstimates extends RelMetadataQuery {
  /** The default provider compiles code at its first use, which a short command would notice. */
  private static final MetadataHandlerProvider CALCITE =
      new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE);

  private static final Map<Class<?>, MetadataHandler<?>> BUILT_IN = new ConcurrentHashMap<>();

  private final ResultCleanliness.Handler cleanliness;

  public PlanEstimates(TableStatistics statistics, ResultCleanliness.Handler cleanliness) {
    super(new Handlers(new RowCounts(statistics)));
    this.cleanliness = cleanliness;
  }

  /** A query with Calcite's own handlers only. */
  public static RelMetadataQuery builtIn() {
    return new RelMetadataQuery(CALCITE);
  }

  /** The present metadata query of a statement's plan. */
  public static PlanEstimates of(RelNode plan) {
    return (PlanEstimates) plan.getCluster().getMetadataQuery();
  }

  /** The mean probability that a cell of the result is right. */
  public double getCleanliness(RelNode plan) {
    return cleanliness.getCleanliness(plan, this);
  }

  private record Handlers(RowCounts rowCounts) implements MetadataHandlerProvider {
    @Override
    public <H extends MetadataHandler<?>> H handler(Class<H> type) {
      return type.cast(
          type.isInstance(rowCounts)
              ? rowCounts
              : BUILT_IN.computeIfAbsent(type, unused -> CALCITE.handler(type)));
    }
  }
}
