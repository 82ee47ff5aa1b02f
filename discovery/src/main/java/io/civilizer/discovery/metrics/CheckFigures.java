package io.civilizer.discovery.metrics;

import io.civilizer.core.name.TableName;
import org.jspecify.annotations.Nullable;

/**
 * What one {@code index} found of a declared check.
 *
 * @param violations null for a check on the table as a whole, and for one that cannot be evaluated
 */
public record CheckFigures(
    String checkId,
    TableName table,
    long measuredAtMillis,
    String status,
    @Nullable Long violations,
    @Nullable Long rows) {}
