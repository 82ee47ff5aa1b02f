package io.civilizer.planner.language;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.error.SqlState;
import io.civilizer.core.function.ArrayFunction;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.language.CatalogFacts.Topic;
import io.civilizer.planner.language.ResolvedOperator.Calls;
import java.util.BitSet;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Looks values up in the {@link CatalogFacts}. A lookup is a plain expression over two constant
 * lists, so unlike a subquery it may stand anywhere, and a constant key is looked up at once.
 */
final class FactLookups {
  private static final char FIRST_SEPARATOR = '\u001f';

  private final CatalogFacts facts;
  private final Map<Topic, Map<String, String>> known = new EnumMap<>(Topic.class);

  FactLookups(CatalogFacts facts) {
    this.facts = facts;
  }

  /** The fact under the key, or NULL. */
  SqlCall fact(Topic topic, SqlNode key, SqlParserPos position) {
    return new ResolvedOperator(
            "$" + topic, ColumnType.TEXT, (calls, keys) -> find(calls, about(topic), keys.get(0)))
        .createCall(position, ImpliedCasts.cast(key, SqlTypeName.VARCHAR));
  }

  /** The value of a setting. A constant that names none is an error, if it is required. */
  SqlCall setting(SqlNode name, SqlNode mayBeMissing, SqlParserPos position) {
    boolean isRequired =
        mayBeMissing instanceof SqlLiteral flag && !Boolean.TRUE.equals(flag.getValue());
    return new ResolvedOperator(
            "$setting",
            ColumnType.TEXT,
            (calls, names) -> {
              Map<String, String> settings = about(Topic.SETTING);
              Optional<String> constant = constant(names.get(0));
              if (constant.isEmpty()) {
                return find(calls, settings, lower(calls, names.get(0)));
              }
              String value = settings.get(constant.get().toLowerCase(Locale.ROOT));
              if (value == null && isRequired) {
                throw unknown(
                    SqlState.UNKNOWN_OBJECT, "setting", constant.get(), "pg_settings", name);
              }
              return text(calls, value);
            })
        .createCall(position, ImpliedCasts.cast(name, SqlTypeName.VARCHAR));
  }

  /** Changes the setting when the statement is planned, so its arguments must be constants. */
  SqlCall change(SqlNode name, SqlNode value, SqlNode isLocal, SqlParserPos position) {
    return new ResolvedOperator(
            "$set_config",
            ColumnType.TEXT,
            (calls, operands) -> {
              Optional<String> setting = constant(operands.get(0));
              Optional<String> given = constant(operands.get(1));
              Optional<Boolean> local = truth(operands.get(2));
              if (setting.isEmpty() || given.isEmpty() || local.isEmpty()) {
                throw Nodes.failure(
                    SqlState.UNSUPPORTED,
                    name,
                    "Cannot call set_config with other than two constant texts and true or false."
                        + " Use SET or SET LOCAL.");
              }
              known.remove(Topic.SETTING);
              return text(calls, facts.set(setting.get(), given.get(), local.get()));
            })
        .createCall(
            position,
            ImpliedCasts.cast(name, SqlTypeName.VARCHAR),
            ImpliedCasts.cast(value, SqlTypeName.VARCHAR),
            isLocal instanceof SqlDynamicParam
                ? ImpliedCasts.cast(isLocal, SqlTypeName.BOOLEAN)
                : isLocal);
  }

  /** The oid that a number or a name stands for. If required, a constant must name something. */
  SqlCall oid(OidAlias type, SqlNode value, boolean isRequired) {
    boolean isUntyped = value instanceof SqlDynamicParam || SqlUtil.isNullLiteral(value, false);
    return new ResolvedOperator(
            "$" + type,
            ColumnType.BIGINT,
            (calls, operands) -> {
              RexNode given = operands.get(0);
              return calls
                  .builder()
                  .makeAbstractCast(
                      CalciteTypes.toCalcite(ColumnType.BIGINT),
                      SqlTypeUtil.isCharacter(given.getType())
                          ? named(calls, type, given, isRequired, value)
                          : given,
                      false);
            })
        .createCall(
            value.getParserPosition(),
            isUntyped ? ImpliedCasts.cast(value, SqlTypeName.VARCHAR) : value);
  }

  /** The name for an oid, or its digits if it names nothing. */
  SqlCall name(OidAlias type, SqlNode oid) {
    return new ResolvedOperator(
            "$name of " + type,
            ColumnType.TEXT,
            (calls, oids) -> {
              Map<String, String> names = new HashMap<>(about(type.names));
              names.put("0", "-");
              RexNode digits = calls.cast(oids.get(0), ColumnType.TEXT);
              return either(calls, find(calls, names, digits), digits);
            })
        .createCall(oid.getParserPosition(), oid);
  }

  private RexNode named(
      Calls calls, OidAlias type, RexNode name, boolean isRequired, SqlNode culprit) {
    Optional<String> constant = constant(name).map(String::strip);
    if (RexUtil.isNullLiteral(name, true)) {
      return text(calls, null);
    } else if (constant.isEmpty()) {
      Map<String, String> oids = new HashMap<>(about(type.oids));
      about(type.names).keySet().forEach(oid -> oids.put(oid, oid));
      return either(calls, find(calls, oids, name), find(calls, oids, lower(calls, name)));
    } else if (constant.get().matches("\\d+")) {
      return text(calls, constant.get());
    }
    Map<String, String> oids = about(type.oids);
    // A type's modifiers, as in varchar(20), are no part of its oid.
    String typed =
        type == OidAlias.REGTYPE
            ? constant.get().replaceAll("\\s*\\([\\d, ]+\\)", "")
            : constant.get();
    String oid = oids.getOrDefault(typed, oids.get(typed.toLowerCase(Locale.ROOT)));
    if (oid == null && isRequired) {
      throw unknown(type.missing, type.noun, typed, type.table, culprit);
    }
    return text(calls, oid);
  }

  private Map<String, String> about(Topic topic) {
    return known.computeIfAbsent(topic, facts::about);
  }

  private static RexNode find(Calls calls, Map<String, String> facts, RexNode key) {
    Optional<String> constant = constant(key);
    if (constant.isPresent() || facts.isEmpty()) {
      return text(calls, constant.isPresent() ? facts.get(constant.get()) : null);
    }
    return calls.of(
        ColumnType.TEXT,
        SqlStdOperatorTable.ITEM,
        List.of(
            list(calls, facts.values()),
            calls.of(
                ColumnType.INTEGER,
                ArrayFunction.ARRAY_POSITION.operator(),
                List.of(list(calls, facts.keySet()), key))));
  }

  /** One text that the engine splits, since each rule would walk a list of many constants. */
  private static RexNode list(Calls calls, Collection<String> texts) {
    BitSet used = new BitSet();
    texts.forEach(text -> text.chars().forEach(used::set));
    String separator = Character.toString(used.nextClearBit(FIRST_SEPARATOR));
    return calls.of(
        ColumnType.arrayOf(ColumnType.TEXT),
        ArrayFunction.STRING_TO_ARRAY.operator(),
        List.of(
            text(calls, String.join(separator, texts)), calls.builder().makeLiteral(separator)));
  }

  private static RexNode lower(Calls calls, RexNode text) {
    return calls.of(ColumnType.TEXT, SqlStdOperatorTable.LOWER, List.of(text));
  }

  private static RexNode either(Calls calls, RexNode first, RexNode second) {
    return calls.of(ColumnType.TEXT, SqlStdOperatorTable.COALESCE, List.of(first, second));
  }

  private static RexNode text(Calls calls, @Nullable String value) {
    return value == null
        ? calls.builder().makeNullLiteral(CalciteTypes.toCalcite(ColumnType.TEXT))
        : calls
            .builder()
            .makeAbstractCast(
                CalciteTypes.toCalcite(ColumnType.TEXT), calls.builder().makeLiteral(value), false);
  }

  private static Optional<Boolean> truth(RexNode value) {
    return (value instanceof RexLiteral literal && SqlTypeUtil.isBoolean(literal.getType()))
        ? Optional.ofNullable(literal.getValueAs(Boolean.class))
        : constant(value)
            .filter(text -> text.matches("(?i)t|true|f|false"))
            .map(text -> text.matches("(?i)t.*"));
  }

  private static Optional<String> constant(RexNode value) {
    if (value instanceof RexCall cast && cast.getKind() == SqlKind.CAST) {
      if (cast.getType().getSqlTypeName() == SqlTypeName.BIGINT) {
        return constant(cast.getOperands().get(0))
            .filter(digits -> digits.matches("[1-9]\\d{0,17}"));
      }
      return cast.getType().getSqlTypeName() == SqlTypeName.VARCHAR
              && cast.getType().getPrecision() == RelDataType.PRECISION_NOT_SPECIFIED
          ? constant(cast.getOperands().get(0))
          : Optional.empty();
    }
    return value instanceof RexLiteral literal && SqlTypeUtil.isCharacter(literal.getType())
        ? Optional.ofNullable(literal.getValueAs(String.class))
        : Optional.empty();
  }

  private static CivilizerException unknown(
      SqlState state, String noun, String name, String table, SqlNode culprit) {
    return Nodes.failure(
            state,
            culprit,
            "Unknown " + noun + " " + name + ". See pg_catalog." + table + " for those that exist.")
        .about(name);
  }
}
