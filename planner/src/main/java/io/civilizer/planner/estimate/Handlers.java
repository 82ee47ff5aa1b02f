package io.civilizer.planner.estimate;

import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import java.util.Map;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
/** Answers Calcite's metadata queries: row counts by our handler, and all else by its own. */
public final class Handlers implements MetadataHandlerProvider {
  /** The default provider compiles code at its first use, which a short command would notice. */
  private static final MetadataHandlerProvider CALCITE = new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE);

  private static final Map<Class<?>, MetadataHandler<?>> BUILT_IN = new ConcurrentHashMap<>();

  private final RowCounts rowCounts;

  public Handlers(Statistics statistics) {
    rowCounts = new RowCounts(statistics);
  }

  @Override
  public <H extends MetadataHandler<?>> H handler(Class<H> type) {
    return type.cast(type.isInstance(rowCounts) ? rowCounts : BUILT_IN.computeIfAbsent(type, unused -> CALCITE.handler(type)));
  }
}
