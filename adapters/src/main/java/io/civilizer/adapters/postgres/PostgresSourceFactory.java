package io.civilizer.adapters.postgres;

import io.civilizer.core.source.Source;
import io.civilizer.core.source.SourceDefinition;
import io.civilizer.core.source.SourceFactory;

/** Opens {@code postgresql://user:password@host:port/database}. */
public final class PostgresSourceFactory implements SourceFactory {
  @Override
  public String kind() {
    return "postgresql";
  }

  @Override
  public boolean accepts(String location) {
    return location.matches("(?is)(jdbc:)?postgres(ql)?://.*");
  }

  @Override
  public Source open(SourceDefinition definition) {
    definition.allowOptions(
        SourceDefinition.SCHEMA_SAMPLE,
        SourceDefinition.READ_TIMEOUT,
        PostgresServer.POOL_SIZE,
        SourceDefinition.WRITABLE);
    return new PostgresSource(definition);
  }
}
