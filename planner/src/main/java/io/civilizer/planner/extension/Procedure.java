package io.civilizer.planner.extension;

import java.util.List;
import java.util.function.ToLongBiFunction;

/**
 * What {@code CALL} runs. It changes the workspace; its action returns how many things it changed.
 */
public record Procedure(
    String name, List<Parameter> parameters, ToLongBiFunction<Arguments, Context> action)
    implements Routine {}
