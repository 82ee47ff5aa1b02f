package io.civilizer.core.quality;

import java.time.Instant;

/** One thing that a person did, which can be undone as a whole. */
public record Action(
    long id, String kind, String detail, String madeBy, Instant madeAt, boolean isUndone) {}
