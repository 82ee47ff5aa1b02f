package io.civilizer.planner.provenance;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.civilizer.core.name.ColumnName;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;

/**
 * The source columns behind a plan.
 *
 * @param columns for each of the plan's columns, those that its values are computed from
 * @param rows those that decide which rows there are, and their order
 */
public record Provenance(List<Origins> columns, SetMultimap<Role, ColumnName> rows) {
  /** How a source column bears on a result's column. */
  public enum Role {
    VALUE,
    JOIN,
    FILTER,
    GROUP,
    ORDER;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** {@code isCopy} if each value is one cell of those columns, unchanged. */
  public record Origins(Set<ColumnName> columns, boolean isCopy) {
    static Origins computed(Stream<Origins> parts) {
      return new Origins(
          parts.flatMap(part -> part.columns.stream()).collect(ImmutableSet.toImmutableSet()),
          false);
    }
  }

  /** The plan's {@code compose} must be expanded. */
  public static Provenance of(RelNode plan) {
    ColumnTracer tracer = new ColumnTracer();
    return new Provenance(tracer.trace(plan), tracer.rows);
  }

  /** Every column in which a change can change the result. */
  public Set<ColumnName> read() {
    return Sets.union(Origins.computed(columns.stream()).columns(), Set.copyOf(rows.values()));
  }
}
