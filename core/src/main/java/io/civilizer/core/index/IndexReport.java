package io.civilizer.core.index;

import io.civilizer.core.name.TableName;
import java.util.List;

/**
 * What one {@code index} did.
 *
 * @param tables how many tables it profiled
 * @param foreignKeys how many the whole index now has
 * @param failures a message for each source or table that kept its old index
 * @param warnings what was guessed in reading files
 */
public record IndexReport(
    int tables,
    int columns,
    List<TableName> added,
    List<TableName> dropped,
    int foreignKeys,
    long suspects,
    int unexamined,
    List<String> failures,
    List<String> warnings) {}
