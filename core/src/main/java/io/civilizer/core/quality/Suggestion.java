package io.civilizer.core.quality;

import org.jspecify.annotations.Nullable;

/**
 * What a suspect cell probably should hold, which may be NULL.
 *
 * @param confidence the probability that applying it is right
 */
public record Suggestion(@Nullable String value, double confidence) {}
