package io.civilizer.planner.language;

import io.civilizer.core.name.NameLookup;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.routine.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlCollectionTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/**
 * The types of a statement's placeholders. Some places take only a constant, and so cannot be
 * validated with a placeholder. Those tell their type themselves, and get a sample of it.
 */
public final class PlaceholderTypes {
  /**
   * The functions with an argument that counts digits, characters or rows, and the index of that
   * argument.
   */
  private static final Map<String, Integer> COUNTS =
      Map.of(
          "round",
          1,
          "trunc",
          1,
          "truncate",
          1,
          "ntile",
          0,
          "lag",
          1,
          "lead",
          1,
          "nth_value",
          1,
          "left",
          1,
          "right",
          1,
          "substr",
          1);

  /** The functions of any number, which PostgreSQL takes as a double if it has no type. */
  private static final Set<String> OF_A_DOUBLE =
      Set.of("abs", "ceil", "ceiling", "exp", "floor", "ln", "round", "sign", "sqrt", "trunc");

  private final List<SqlDynamicParam> placeholders;
  private final Map<Integer, ColumnType> byPlace = new HashMap<>();
  private final Map<Integer, Object> ownSamples = new HashMap<>();

  private final Set<Integer> oids = new HashSet<>();
  private final SqlNode statement;
  private final Supplier<BuiltIns> builtIns;
  private final int count;

  PlaceholderTypes(SqlNode statement, Supplier<BuiltIns> builtIns) {
    this.statement = statement;
    this.builtIns = builtIns;
    placeholders = Placeholders.in(statement);
    count = placeholders.stream().mapToInt(SqlDynamicParam::getIndex).max().orElse(-1) + 1;
    if (count > 0) {
      statement.accept(
          new SqlShuttle() {
            @Override
            public @Nullable SqlNode visit(SqlCall call) {
              notePlaces(call);
              return super.visit(call);
            }
          });
    }
  }

  /**
   * The statement to validate in place of the real one. It has the values that are given, and a
   * sample where a place needs one.
   */
  public SqlNode withSamples(List<@Nullable Object> given) {
    List<@Nullable Object> samples = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      Object value = index < given.size() ? given.get(index) : Placeholders.OPEN;
      samples.add(Placeholders.OPEN.equals(value) ? ownSamples.getOrDefault(index, value) : value);
    }
    return Placeholders.fill(statement, samples);
  }

  /** By number. Text is what a place that says nothing gets, so any other place's type wins. */
  public List<Optional<ColumnType>> all(Function<SqlDynamicParam, Optional<ColumnType>> validated) {
    Map<Integer, ColumnType> types = new HashMap<>(byPlace);
    for (SqlDynamicParam placeholder : placeholders) {
      validated
          .apply(placeholder)
          .ifPresent(
              type ->
                  types.merge(
                      placeholder.getIndex(),
                      type,
                      (first, later) -> first.isText() ? later : first));
    }
    return IntStream.range(0, count)
        .mapToObj(index -> Optional.ofNullable(types.get(index)))
        .toList();
  }

  /** The indexes of those that are cast to {@code oid}, or to an array of it. */
  public Set<Integer> oids() {
    return Set.copyOf(oids);
  }

  private void notePlaces(SqlCall call) {
    if (call instanceof SqlOrderBy sorted) {
      note(sorted.offset, ColumnType.BIGINT);
      note(sorted.fetch, ColumnType.BIGINT);
    } else if (call instanceof SqlSelect select) {
      note(select.getOffset(), ColumnType.BIGINT);
      note(select.getFetch(), ColumnType.BIGINT);
    } else if (call.getKind() == SqlKind.CAST) {
      noteCast(call.operand(0), call.operand(1));
    } else if (call.getOperator() instanceof SqlFunction function) {
      String name = function.getName().toLowerCase(Locale.ROOT);
      if (name.equals("generate_series")) {
        noteLikeConstant(call.getOperandList());
      } else if (call.operandCount() == 1
          && (name.startsWith("percentile_") || OF_A_DOUBLE.contains(name))) {
        note(call.operand(0), ColumnType.DOUBLE);
      }
      Integer counting = COUNTS.get(name);
      if (counting != null && counting < call.operandCount()) {
        note(call.operand(counting), ColumnType.INTEGER);
      }
      Stream.concat(builtIns.get().functions().stream(), builtIns.get().procedures().stream())
          .filter(routine -> routine.name().equalsIgnoreCase(function.getName()))
          .findFirst()
          .ifPresent(routine -> noteArguments(call, routine.parameters()));
    }
  }

  /** The casts that are rewritten before the validator can tell their operand's type. */
  private void noteCast(SqlNode value, SqlNode target) {
    if (value instanceof SqlDynamicParam placeholder) {
      if (CastTargets.isOid(target)) {
        oids.add(placeholder.getIndex());
      }
      castType(target).ifPresent(type -> byPlace.putIfAbsent(placeholder.getIndex(), type));
    }
  }

  private static Optional<ColumnType> castType(SqlNode target) {
    if (target instanceof SqlIntervalQualifier) {
      return Optional.of(ColumnType.INTERVAL);
    }
    if (!(target instanceof SqlDataTypeSpec spec)) {
      return Optional.empty();
    }
    if (spec.getTypeNameSpec() instanceof SqlCollectionTypeNameSpec array) {
      return Optional.of(
          ColumnType.arrayOf(basicType(array.getElementTypeName()).orElse(ColumnType.TEXT)));
    }
    return basicType(spec.getTypeNameSpec()).filter(type -> type.kind() == ColumnType.Kind.DECIMAL);
  }

  private static Optional<ColumnType> basicType(SqlTypeNameSpec spec) {
    String name = spec.getTypeName().toString();
    if (!(spec instanceof SqlBasicTypeNameSpec)) {
      return CastTargets.named(name.toLowerCase(Locale.ROOT));
    }
    return Optional.ofNullable(SqlTypeName.get(name))
        .map(type -> CalciteTypes.fromCalcite(CalciteTypes.FACTORY.createSqlType(type)));
  }

  /** Among values that must have one type, a placeholder is like the first constant. */
  private void noteLikeConstant(List<SqlNode> values) {
    for (SqlNode constant : values) {
      if (constant instanceof SqlNumericLiteral number) {
        values.forEach(
            value ->
                note(value, CalciteTypes.fromCalcite(number.createSqlType(CalciteTypes.FACTORY))));
      } else if (constant instanceof SqlCharStringLiteral text) {
        for (SqlNode value : values) {
          if (value instanceof SqlDynamicParam placeholder) {
            ownSamples.putIfAbsent(placeholder.getIndex(), text.getValueAs(String.class));
          }
        }
      }
    }
  }

  private void noteArguments(SqlCall call, List<Parameter> parameters) {
    for (int index = 0; index < Math.min(call.operandCount(), parameters.size()); index++) {
      if (call.operand(index) instanceof SqlCall named
          && named.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
        NameLookup.matching(
                named.<SqlIdentifier>operand(1).getSimple(), parameters, Parameter::name)
            .forEach(parameter -> note(named.operand(0), parameter.type()));
      } else {
        note(call.operand(index), parameters.get(index).type());
      }
    }
  }

  private void note(@Nullable SqlNode place, ColumnType type) {
    if (place instanceof SqlDynamicParam placeholder) {
      byPlace.putIfAbsent(placeholder.getIndex(), type);
      if (type.isNumber()) {
        ownSamples.putIfAbsent(placeholder.getIndex(), 1);
      }
    }
  }
}
