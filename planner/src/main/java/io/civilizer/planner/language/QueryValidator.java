package io.civilizer.planner.language;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.civilizer.core.cancel.Checkpoints;
import io.civilizer.core.function.Overloads;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.planner.parse.StatementParser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeCoercionRule;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.implicit.TypeCoercionImpl;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, with PostgreSQL's rules where they depend on the operands' types. */
final class QueryValidator extends SqlValidatorImpl {
  private static final SqlValidator.Config CONFIG =
      SqlValidator.Config.DEFAULT
          .withConformance(StatementParser.CONFORMANCE)
          .withIdentifierExpansion(true)
          .withDefaultNullCollation(NullCollation.HIGH)
          .withTypeCoercionFactory(Coercion::new)
          .withTypeCoercionRules(casts());

  final CallMeanings meanings = new CallMeanings(this);
  final PlaceholderPeers placeholders = new PlaceholderPeers(this);

  QueryValidator(SqlOperatorTable operators, SqlValidatorCatalogReader catalog) {
    super(operators, catalog, CalciteTypes.FACTORY, CONFIG);
  }

  @Override
  public SqlNode expand(SqlNode expression, SqlValidatorScope scope) {
    ColumnSpelling.respell(expression, scope);
    WholeRows.expand(expression, scope);
    return super.expand(expression, scope);
  }

  /** The standard's casts, those between BOOLEAN and INTEGER, and between TIME and INTERVAL. */
  private static SqlTypeCoercionRule casts() {
    Map<SqlTypeName, ImmutableSet<SqlTypeName>> sources =
        new HashMap<>(SqlTypeCoercionRule.instance().getTypeMapping());
    BinaryOperator<ImmutableSet<SqlTypeName>> union = (a, b) -> Sets.union(a, b).immutableCopy();
    for (SqlTypeName integer : SqlTypeName.INT_TYPES) {
      sources.merge(integer, ImmutableSet.of(SqlTypeName.BOOLEAN), union);
      sources.merge(SqlTypeName.BOOLEAN, ImmutableSet.of(integer), union);
    }
    sources.merge(SqlTypeName.TIME, ImmutableSet.copyOf(SqlTypeName.DAY_INTERVAL_TYPES), union);
    SqlTypeName.DAY_INTERVAL_TYPES.forEach(
        interval -> sources.merge(interval, ImmutableSet.of(SqlTypeName.TIME), union));
    return SqlTypeCoercionRule.instance(sources);
  }

  /**
   * Left for later, a date constant makes copies of a key of GROUP BY that Calcite cannot match.
   */
  @Override
  protected @Nullable SqlNode performUnconditionalRewrites(
      @Nullable SqlNode node, boolean underFrom) {
    Checkpoints.pass();
    return node instanceof SqlUnknownLiteral literal
        ? TimeSyntax.literal(literal)
        : super.performUnconditionalRewrites(node, underFrom);
  }

  /** A {@code ?} whose place says nothing of its type is described as text until it has a value. */
  @Override
  protected void inferUnknownTypes(RelDataType inferred, SqlValidatorScope scope, SqlNode node) {
    placeholders.resolve(scope, node);
    if (node instanceof SqlCall call
        && call.isA(SqlKind.BINARY_ARITHMETIC)
        && call.operandCount() == 2) {
      for (int side = 0; side < 2; side++) {
        if (call.operand(side) instanceof SqlDynamicParam placeholder) {
          Optional<ColumnType> type =
              TimeArithmetic.partner(call.getKind(), deriveType(scope, call.operand(1 - side)));
          if (type.isPresent()) {
            inferUnknownTypes(unknownType, scope, call.operand(1 - side));
            inferUnknownTypes(CalciteTypes.toCalcite(type.get()), scope, placeholder);
            return;
          }
        }
      }
    }
    super.inferUnknownTypes(
        (node instanceof SqlDynamicParam open && inferred.equals(unknownType))
            ? placeholders.typeOf(open).orElse(CalciteTypes.toCalcite(ColumnType.TEXT))
            : inferred,
        scope,
        node);
  }

  @Override
  public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
    Checkpoints.pass();
    placeholders.resolve(scope, node);
    meanings.resolve(scope, node);
    if (node instanceof SqlBasicCall call
        && call.isA(SqlKind.BINARY_ARITHMETIC)
        && call.operandCount() == 2) {
      typePlaceholder(scope, call);
      RelDataType left = deriveType(scope, call.operand(0));
      RelDataType right = deriveType(scope, call.operand(1));
      TimeArithmetic.of(call, left, right).ifPresent(call::setOperator);
    } else if (node instanceof SqlBasicCall call
        && call.isA(Set.of(SqlKind.LESS_THAN, SqlKind.GREATER_THAN))) {
      typePlaceholder(scope, call);
    } else if (node instanceof SqlBasicCall call && addsUpTime(scope, call)) {
      // Calcite's check of the operand admits only numbers.
      RelDataType known = getValidatedNodeTypeIfKnown(call);
      RelDataType type =
          known != null
              ? known
              : call.getOperator().inferReturnType(new SqlCallBinding(this, scope, call));
      setValidatedNodeType(call, type);
      return type;
    }
    return super.deriveType(scope, node);
  }

  /**
   * Calcite types a ? only later, which is too late for {@code a * ? / 100} and {@code rank(?)}.
   */
  private void typePlaceholder(SqlValidatorScope scope, SqlCall call) {
    for (int side = 0; side < 2; side++) {
      if (call.operand(side) instanceof SqlDynamicParam placeholder
          && deriveType(scope, placeholder).equals(unknownType)) {
        RelDataType other = deriveType(scope, call.operand(1 - side));
        setValidatedNodeType(
            placeholder,
            TimeArithmetic.partner(call.getKind(), other)
                .filter(type -> call.isA(SqlKind.BINARY_ARITHMETIC))
                .map(CalciteTypes::toCalcite)
                .orElse(
                    other.equals(unknownType)
                        ? other
                        : typeFactory.createTypeWithNullability(other, true)));
      }
    }
  }

  private boolean addsUpTime(SqlValidatorScope scope, SqlCall call) {
    if (!call.isA(Set.of(SqlKind.SUM, SqlKind.AVG)) || call.operandCount() != 1) {
      return false;
    }
    RelDataType operand = deriveType(scope.getOperandScope(call), call.operand(0));
    return CalciteTypes.isTime(operand) || SqlTypeUtil.isInterval(operand);
  }

  /**
   * Calcite drops the frame of a window that builds on a named one, as {@code (w ROWS 1 PRECEDING)}
   * does.
   */
  @Override
  public SqlWindow resolveWindow(SqlNode window, SqlValidatorScope scope) {
    SqlWindow resolved = super.resolveWindow(window, scope);
    SqlWindow own =
        window instanceof SqlIdentifier name ? getWindowByName(name, scope) : (SqlWindow) window;
    return own.getRefName() == null
        ? resolved
        : SqlWindow.create(
            resolved.getDeclName(),
            null,
            resolved.getPartitionList(),
            resolved.getOrderList(),
            SqlLiteral.createBoolean(own.isRows(), own.getParserPosition()),
            own.getLowerBound(),
            own.getUpperBound(),
            null,
            own.getExclude(),
            own.getParserPosition());
  }

  /** A rank needs no order, and it ignores a frame, as {@code lag} and {@code lead} do. */
  @Override
  public void validateWindow(SqlNode window, SqlValidatorScope scope, @Nullable SqlCall call) {
    if (call == null
        || (call.getOperator().allowsFraming() && !call.getOperator().requiresOrder())) {
      super.validateWindow(window, scope, call);
      return;
    }
    (window instanceof SqlIdentifier name ? getWindowByName(name, scope) : window)
        .validate(this, scope);
    // The call is checked under a window that Calcite allows it.
    super.validateWindow(Nodes.window(List.of(), List.of(Nodes.number(0))), scope, call);
  }

  /** A quoted constant in VALUES takes the type of the other values in its column. */
  @Override
  protected void validateValues(SqlCall values, RelDataType target, SqlValidatorScope scope) {
    List<SqlCall> rows = values.getOperandList().stream().map(SqlCall.class::cast).toList();
    int width = rows.stream().mapToInt(SqlCall::operandCount).min().orElse(0);
    for (int column = 0; column < width; column++) {
      int place = column;
      Optional<RelDataType> other =
          rows.stream()
              .<SqlNode>map(row -> row.operand(place))
              .filter(
                  value ->
                      !(value instanceof SqlCharStringLiteral
                          || value instanceof SqlDynamicParam
                          || SqlUtil.isNull(value)))
              .findFirst()
              .map(value -> deriveType(scope, value))
              .filter(type -> !SqlTypeUtil.isCharacter(type));
      for (SqlCall row : rows) {
        if (other.isPresent() && row.operand(place) instanceof SqlCharStringLiteral text) {
          RelDataType type =
              getTypeCoercion().getWiderTypeForTwo(deriveType(scope, text), other.get(), false);
          row.setOperand(
              place,
              type == null
                  ? text
                  : SqlStdOperatorTable.CAST.createCall(
                      text.getParserPosition(), text, SqlTypeUtil.convertTypeToSpec(type)));
        }
      }
    }
    super.validateValues(values, target, scope);
  }

  /** This is the first clause that Calcite validates after FROM. */
  @Override
  protected void validateWhereClause(SqlSelect select) {
    ColumnSpelling.respellClauses(select, requireNonNull(getRawSelectScope(select)));
    WholeRows.expandClauses(select, requireNonNull(getRawSelectScope(select)));
    new JsonbSorting(requireNonNull(getRawSelectScope(select)), meanings.subtypes).inCalls(select);
    super.validateWhereClause(select);
  }

  @Override
  protected void validateQualifyClause(SqlSelect select) {
    SortKeys.qualifyCondition(select, requireNonNull(getRawSelectScope(select)));
    super.validateQualifyClause(select);
  }

  @Override
  protected void validateOrderList(SqlSelect select) {
    SortKeys.qualify(select, requireNonNull(getRawSelectScope(select)));
    new JsonbSorting(requireNonNull(getRawSelectScope(select)), meanings.subtypes)
        .inOrderBy(select);
    super.validateOrderList(select);
  }

  /** Compares numbers in a type that rounds neither, where Calcite would take REAL. */
  private static final class Coercion extends TypeCoercionImpl {
    Coercion(RelDataTypeFactory types, SqlValidator validator) {
      super(types, validator);
    }

    /**
     * A quoted constant, which alone has the type CHAR, takes the type of what it stands beside.
     */
    @Override
    public @Nullable RelDataType getWiderTypeForTwo(
        @Nullable RelDataType a, @Nullable RelDataType b, boolean stringPromotion) {
      if (a != null && b != null && (isQuotedBeside(a, b) || isQuotedBeside(b, a))) {
        return factory.createTypeWithNullability(
            isQuotedBeside(a, b) ? withRoomFor(a, b) : withRoomFor(b, a),
            a.isNullable() || b.isNullable());
      }
      RelDataType prevailing = prevailing(a, b);
      return prevailing != null ? prevailing : super.getWiderTypeForTwo(a, b, stringPromotion);
    }

    /** A decimal must not round the constant, all of which but "0." may be decimals. */
    private RelDataType withRoomFor(RelDataType quoted, RelDataType other) {
      int scale =
          Math.max(
              other.getScale(), Math.min(quoted.getPrecision() - 2, ColumnType.MAX_PRECISION / 2));
      return SqlTypeUtil.isDecimal(other)
          ? factory.createSqlType(SqlTypeName.DECIMAL, ColumnType.MAX_PRECISION, scale)
          : other;
    }

    /** Where text is wanted an interval or a uuid gives its own, as a time does. */
    @Override
    public @Nullable RelDataType implicitCast(RelDataType type, SqlTypeFamily wanted) {
      return (SqlTypeUtil.isInterval(type) || CalciteTypes.isUuid(type))
              && (wanted == SqlTypeFamily.STRING || wanted == SqlTypeFamily.CHARACTER)
          ? CalciteTypes.toCalcite(ColumnType.TEXT)
          : super.implicitCast(type, wanted);
    }

    /** Calcite asserts that its own rules allow the cast, and they lack this one. */
    @Override
    protected boolean needToCast(
        SqlValidatorScope scope, SqlNode node, RelDataType type, SqlTypeMappingRule rule) {
      return (SqlTypeUtil.isInterval(type)
              && CalciteTypes.isTime(validator.deriveType(scope, node)))
          || super.needToCast(scope, node, type, rule);
    }

    /**
     * Whether a comparison converts the type to the other. A uuid gives way to a column of text.
     */
    private static boolean givesWay(RelDataType type, RelDataType other) {
      if (SqlTypeUtil.isInterval(other)) {
        return CalciteTypes.isTime(type) || SqlTypeUtil.isCharacter(type);
      } else if (CalciteTypes.isInstant(other)) {
        return SqlTypeUtil.isDate(type)
            || SqlTypeUtil.isTimestamp(type)
            || SqlTypeUtil.isCharacter(type);
      }
      return (CalciteTypes.isUuid(other) && type.getSqlTypeName() == SqlTypeName.CHAR)
          || (CalciteTypes.isUuid(type) && other.getSqlTypeName() == SqlTypeName.VARCHAR);
    }

    private static @Nullable RelDataType prevailing(
        @Nullable RelDataType a, @Nullable RelDataType b) {
      return a == null || b == null || !(givesWay(a, b) || givesWay(b, a))
          ? null
          : Overloads.typed(CalciteTypes.fromCalcite(givesWay(a, b) ? b : a), List.of(a, b));
    }

    private static boolean isQuotedBeside(RelDataType type, RelDataType other) {
      return type.getSqlTypeName() == SqlTypeName.CHAR
          && (SqlTypeUtil.isNumeric(other)
              || SqlTypeUtil.isDatetime(other)
              || SqlTypeUtil.isInterval(other)
              || CalciteTypes.isUuid(other)
              || SqlTypeUtil.isBoolean(other));
    }

    @Override
    public @Nullable RelDataType commonTypeForBinaryComparison(
        @Nullable RelDataType left, @Nullable RelDataType right) {
      RelDataType prevailing = prevailing(left, right);
      if (prevailing != null) {
        return prevailing;
      }
      return left != null
              && right != null
              && SqlTypeUtil.isNumeric(left)
              && SqlTypeUtil.isNumeric(right)
              && (SqlTypeUtil.isApproximateNumeric(left) || SqlTypeUtil.isApproximateNumeric(right))
          ? factory.leastRestrictive(List.of(left, right))
          : super.commonTypeForBinaryComparison(left, right);
    }
  }
}
