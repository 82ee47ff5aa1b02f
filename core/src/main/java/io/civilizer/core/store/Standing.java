package io.civilizer.core.store;

import io.civilizer.core.quality.Action;

/** A decision that is not undone, and the action that made it. */
public record Standing<T>(Action action, T decision) {}
