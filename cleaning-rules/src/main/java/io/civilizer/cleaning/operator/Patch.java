package io.civilizer.cleaning.operator;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A new value for one cell. It applies only while the cell still holds the old one.
 *
 * @param key the values of the row's key columns
 * @param column a position among the operator's input
 */
public record Patch(
    List<@Nullable Object> key, int column, @Nullable Object oldValue, @Nullable Object newValue) {}
