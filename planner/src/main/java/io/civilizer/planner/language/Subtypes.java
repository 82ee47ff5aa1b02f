package io.civilizer.planner.language;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.function.DeclaredFunction;
import io.civilizer.core.function.DeclaredFunctions;
import io.civilizer.core.function.JsonFunction;
import io.civilizer.core.function.ShorthandFunction;
import io.civilizer.core.function.TextFunction;
import io.civilizer.core.type.Subtype;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlWithItemTableRef;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Follows a value of a query back to where it was made, to tell whether it is JSON or an oid. For
 * an array it tells that of the elements. So no plan, rule or store needs a type for those.
 */
final class Subtypes {
  /** The calls that give their first operand's values, or an array of them, or the reverse. */
  private static final Set<SqlKind> OF_FIRST_OPERAND =
      Set.of(
          SqlKind.AS,
          SqlKind.OVER,
          SqlKind.FILTER,
          SqlKind.WITHIN_GROUP,
          SqlKind.IGNORE_NULLS,
          SqlKind.RESPECT_NULLS,
          SqlKind.SCALAR_QUERY,
          SqlKind.ARRAY_QUERY_CONSTRUCTOR,
          SqlKind.CAST_NOT_NULL);

  /** The same among the functions, by name. */
  private static final Set<String> PASSING_ON =
      Set.of(
          "ITEM",
          "$SLICE",
          "ARRAY_AGG",
          "ARRAY_REMOVE",
          "ARRAY_REPLACE",
          "ANY_VALUE",
          "MIN",
          "MAX",
          "ARG_MIN",
          "ARG_MAX",
          "NULLIF",
          "LAG",
          "LEAD",
          "FIRST_VALUE",
          "LAST_VALUE",
          "NTH_VALUE");

  private static final Set<String> OF_ANY_OPERAND =
      Set.of(
          "COALESCE", "GREATEST", "LEAST", "ARRAY", "ARRAY_APPEND", "ARRAY_PREPEND", "ARRAY_CAT");

  private final SqlValidator validator;
  private final IdentityHashMap<SqlNode, SqlValidatorScope> scopes = new IdentityHashMap<>();
  private final IdentityHashMap<SqlNode, Subtype> selected = new IdentityHashMap<>();

  /** A table that knows which of its columns are JSON. */
  interface OfColumns {
    Subtype subtype(int column);
  }

  Subtypes(SqlValidator validator) {
    this.validator = validator;
  }

  /** Calcite does not tell the scope of a name within VALUES or UNNEST afterwards. */
  void note(SqlIdentifier name, SqlValidatorScope scope) {
    scopes.put(name, scope);
  }

  Subtype of(SqlNode value, SqlValidatorScope scope) {
    if (value instanceof SqlIdentifier name) {
      return ofName(name, scopes.getOrDefault(name, scope));
    } else if (value instanceof SqlCase choice) {
      return first(
          Stream.concat(
                  choice.getThenOperands().stream(), Stream.ofNullable(choice.getElseOperand()))
              .map(result -> of(result, scope)));
    } else if (value.isA(SqlKind.QUERY)) {
      return ofColumn(value, 0);
    }
    return value instanceof SqlCall call ? ofCall(call, scope) : Subtype.NONE;
  }

  /** For a query that has been validated, or an item of its FROM. */
  Subtype ofColumn(SqlNode rows, int column) {
    if (rows instanceof SqlSelect select) {
      SelectScope scope = validator.getRawSelectScope(select);
      List<SqlNode> items = scope == null ? null : scope.getExpandedSelectList();
      if (scope == null || items == null || column >= items.size()) {
        return Subtype.NONE;
      }
      SqlNode item = items.get(column);
      // A recursive query comes back to its own item, and there it ends.
      if (selected.putIfAbsent(item, Subtype.NONE) == null) {
        selected.put(item, of(item, scope));
      }
      return requireNonNull(selected.get(item));
    } else if (rows instanceof SqlWith with) {
      return ofColumn(with.body, column);
    } else if (rows instanceof SqlWithItem item) {
      return ofColumn(item.query, column);
    } else if (rows instanceof SqlWithItemTableRef recursion) {
      return ofColumn(recursion.getWithItem(), column);
    } else if (rows instanceof SqlCall call) {
      Stream<SqlNode> operands = call.getOperandList().stream();
      return switch (call.getKind()) {
        case UNION, INTERSECT, EXCEPT -> first(operands.map(side -> ofColumn(side, column)));
        case AS, LATERAL -> ofColumn(validator.getNamespace(call.operand(0)), column);
        case VALUES ->
            first(
                operands.map(
                    row ->
                        row.getKind() == SqlKind.ROW
                            ? of(((SqlCall) row).operand(column), validator.getEmptyScope())
                            : Subtype.NONE));
        case UNNEST ->
            first(
                operands.skip(column).limit(1).map(array -> of(array, validator.getEmptyScope())));
        default -> Subtype.NONE;
      };
    }
    return Subtype.NONE;
  }

  private Subtype ofColumn(@Nullable SqlValidatorNamespace rows, int column) {
    if (rows == null || column < 0) {
      return Subtype.NONE;
    }
    SqlValidatorNamespace resolved = rows.resolve();
    if (resolved.getTable() != null) {
      return requireNonNull(resolved.getTable())
          .maybeUnwrap(OfColumns.class)
          .map(table -> table.subtype(column))
          .orElse(Subtype.NONE);
    }
    SqlNode node = resolved.getNode();
    return node == null ? Subtype.NONE : ofColumn(node, column);
  }

  private Subtype ofName(SqlIdentifier name, SqlValidatorScope scope) {
    SqlQualified column;
    try {
      column = scope.fullyQualify(name);
    } catch (CalciteContextException noColumn) {
      // The validator will say so, unless it is an alias or a function without parentheses.
      return Subtype.NONE;
    }
    SqlValidatorNamespace rows = column.namespace;
    return rows == null || !rows.getRowType().isStruct()
        ? Subtype.NONE
        : ofColumn(
            rows, rows.getRowType().getFieldNames().indexOf(Util.last(column.identifier.names)));
  }

  private Subtype ofCall(SqlCall call, SqlValidatorScope scope) {
    String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
    DeclaredFunction function = DeclaredFunctions.named(name).orElse(null);
    if (function instanceof JsonFunction json) {
      boolean isPart =
          (json == JsonFunction.MEMBER || json == JsonFunction.AT_PATH) && call.operandCount() > 0;
      return isPart && of(call.operand(0), scope) == Subtype.JSON ? Subtype.JSON : json.result();
    } else if (call.operandCount() == 0) {
      return Subtype.NONE;
    } else if (call.getKind() == SqlKind.CAST && CastTargets.isOid(call.operand(1))) {
      return Subtype.OID;
    } else if (call.isA(OF_FIRST_OPERAND) || PASSING_ON.contains(name)) {
      return of(call.operand(0), scope);
    } else if (OF_ANY_OPERAND.contains(name)) {
      return first(call.getOperandList().stream().map(operand -> of(operand, scope)));
    } else if (function == ShorthandFunction.CAST_TO_ARRAY) {
      return of(call.operand(1), scope);
    } else if ((function == TextFunction.CONCAT_OPERATOR || name.equals("-"))
        && call.operandCount() == 2) {
      return ofOperator(call, scope);
    }
    return Subtype.NONE;
  }

  /**
   * {@code ||} and {@code -} give JSON only in the meanings that {@link JsonOverloads} gives them.
   */
  private Subtype ofOperator(SqlCall call, SqlValidatorScope scope) {
    RelDataType type = validator.getValidatedNodeTypeIfKnown(call);
    if (type != null && SqlTypeUtil.isArray(type)) {
      return first(call.getOperandList().stream().map(operand -> of(operand, scope)));
    } else if (type != null && !(call.getOperator() instanceof ResolvedOperator)) {
      return Subtype.NONE;
    }
    boolean left = of(call.operand(0), scope) == Subtype.JSONB;
    boolean right = of(call.operand(1), scope) == Subtype.JSONB;
    boolean isJsonb =
        call.getOperator().getName().equals("-")
            ? left
            : left
                ? right || call.operand(1) instanceof SqlCharStringLiteral
                : right && call.operand(0) instanceof SqlCharStringLiteral;
    return isJsonb ? Subtype.JSONB : Subtype.NONE;
  }

  private static Subtype first(Stream<Subtype> types) {
    return types.filter(type -> type != Subtype.NONE).findFirst().orElse(Subtype.NONE);
  }
}
