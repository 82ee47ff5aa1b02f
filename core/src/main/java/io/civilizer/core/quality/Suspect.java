package io.civilizer.core.quality;

import org.jspecify.annotations.Nullable;

/**
 * A cell that some detector doubts.
 *
 * @param cleanliness the probability that it is right
 * @param kinds the kinds of error, separated by commas
 */
public record Suspect(
    Cell cell,
    @Nullable Long fileRow,
    @Nullable String value,
    double cleanliness,
    String kinds,
    @Nullable Suggestion suggestion,
    String reason) {}
