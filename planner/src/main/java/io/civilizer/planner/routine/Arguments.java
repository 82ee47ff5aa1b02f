package io.civilizer.planner.routine;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.type.Column;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Subtype;
import io.civilizer.core.type.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of one call, each evaluated when it is first asked for. NULL counts as not given.
 */
public final class Arguments {
  private static final long DEFAULT_TOP = 20;

  /** The parameter of every function that ranks its results. */
  public static final Parameter TOP = Parameter.optional("top", ColumnType.BIGINT);

  private final Routine routine;
  private final Map<Parameter, Supplier<@Nullable Object>> given;
  private final Map<Parameter, Optional<Object>> evaluated = new HashMap<>();

  /** A table or a query as an argument: its columns, and what makes its plan. */
  public record Relation(
      List<Column> columns, IntFunction<Subtype> subtypes, Supplier<RelNode> plan) {
    /** One in which no text is JSON. */
    public Relation(List<Column> columns, Supplier<RelNode> plan) {
      this(columns, column -> Subtype.NONE, plan);
    }
  }

  public Arguments(Routine routine, Map<Parameter, Supplier<@Nullable Object>> given) {
    this.routine = routine;
    this.given = given;
  }

  public String text(Parameter parameter) {
    return optionalText(parameter).orElseThrow(() -> invalid(parameter, "must not be NULL"));
  }

  public Optional<String> optionalText(Parameter parameter) {
    return value(parameter).map(String.class::cast);
  }

  /**
   * The texts of an argument that is one value of that type, or an array of at least one. Each may
   * be NULL.
   */
  public List<@Nullable String> oneOrMore(Parameter parameter, ColumnType type) {
    Object value = given.getOrDefault(parameter, () -> null).get();
    List<@Nullable String> texts = new ArrayList<>();
    if (value instanceof List<?> elements && type.kind() != ColumnType.Kind.ARRAY) {
      elements.forEach(element -> texts.add(Values.textOrNull(element)));
    } else {
      texts.add(Values.textOrNull(value));
    }
    if (texts.isEmpty()) {
      throw invalid(parameter, "must not be an empty array");
    }
    return texts;
  }

  public Optional<Long> whole(Parameter parameter) {
    return value(parameter).map(Long.class::cast);
  }

  public Optional<Double> number(Parameter parameter) {
    return value(parameter).map(Double.class::cast);
  }

  /** False if it is not given. */
  public boolean isTrue(Parameter parameter) {
    return value(parameter).map(Boolean.class::cast).orElse(false);
  }

  public Relation relation(Parameter parameter) {
    return (Relation) value(parameter).orElseThrow();
  }

  /** Whether the call has the argument at all, be it NULL. */
  public boolean has(Parameter parameter) {
    return given.containsKey(parameter);
  }

  /** The same call, with the text of that parameter changed. */
  public Arguments with(Parameter parameter, UnaryOperator<String> change) {
    Map<Parameter, Supplier<@Nullable Object>> others = new HashMap<>(given);
    if (has(parameter)) {
      others.put(parameter, () -> optionalText(parameter).map(change).orElse(null));
    }
    return new Arguments(routine, others);
  }

  /** A number from 0 to 1. */
  public double share(Parameter parameter, double otherwise) {
    double share = number(parameter).orElse(otherwise);
    if (!(share >= 0 && share <= 1)) {
      throw invalid(parameter, "must be from 0 to 1, and is " + Values.text(share));
    }
    return share;
  }

  public long top() {
    long top = whole(TOP).orElse(DEFAULT_TOP);
    if (top < 0) {
      throw invalid(TOP, "must not be negative, and is " + top);
    }
    return top;
  }

  public CivilizerException invalid(Parameter parameter, String requirement) {
    return new CivilizerException(
        SqlState.INVALID_ARGUMENT,
        "Cannot call "
            + routine.name()
            + ": "
            + parameter.name()
            + " "
            + requirement
            + ". Call it as "
            + routine.usage()
            + ".");
  }

  private Optional<Object> value(Parameter parameter) {
    return evaluated.computeIfAbsent(
        parameter,
        key ->
            Optional.ofNullable(given.getOrDefault(key, () -> null).get())
                .map(
                    value -> {
                      Object typed =
                          key.isRelation() ? value : Values.parse(Values.text(value), key.type());
                      if (typed == null) {
                        throw invalid(
                            key,
                            "must be "
                                + (key.type().equals(ColumnType.BOOLEAN)
                                    ? "true or false"
                                    : key.type().isWholeNumber() ? "a whole number" : "a number")
                                + ", and is "
                                + Values.display(value));
                      }
                      return typed;
                    }));
  }
}
