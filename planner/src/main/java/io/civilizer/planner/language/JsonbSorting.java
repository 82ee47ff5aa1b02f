package io.civilizer.planner.language;

import io.civilizer.core.type.Subtype;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Sorts jsonb in its own order, in which 9 comes before 10, and not by its text. */
final class JsonbSorting extends SqlBasicVisitor<@Nullable Void> {
  private static final Set<SqlKind> MODIFIERS =
      Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  private final SqlValidatorScope input;
  private final Subtypes types;

  JsonbSorting(SqlValidatorScope input, Subtypes types) {
    this.input = input;
    this.types = types;
  }

  /** In the windows and aggregates of a query, before its select list is validated. */
  void inCalls(SqlSelect select) {
    Stream.of(
            select.getSelectList(),
            select.getWindowList(),
            select.getHaving(),
            select.getQualify(),
            select.getOrderList())
        .filter(Objects::nonNull)
        .forEach(clause -> clause.accept(this));
  }

  /** In a query's ORDER BY, once its select list is validated. */
  void inOrderBy(SqlSelect select) {
    SqlNodeList keys = select.getOrderList();
    if (keys != null) {
      keys.replaceAll(key -> sortable(key, select.getSelectList()));
    }
  }

  @Override
  public @Nullable Void visit(SqlCall call) {
    if (call.isA(SqlKind.QUERY)) {
      return null;
    } else if (call instanceof SqlWindow window) {
      window.getOrderList().replaceAll(key -> sortable(key, List.of()));
    } else if (call.isA(Set.of(SqlKind.ARRAY_AGG, SqlKind.STRING_AGG))
        && call.getFunctionQuantifier() == null
        && Util.last(call.getOperandList()) instanceof SqlNodeList keys) {
      keys.replaceAll(key -> sortable(key, List.of()));
    }
    return super.visit(call);
  }

  /** {@code items} are those that the key may name or number. */
  private SqlNode sortable(SqlNode key, List<SqlNode> items) {
    if (key instanceof SqlCall modifier && key.isA(MODIFIERS)) {
      modifier.setOperand(0, sortable(modifier.operand(0), items));
      return key;
    }
    SqlNode value =
        IntStream.range(0, items.size())
            .filter(
                index ->
                    key instanceof SqlIdentifier name
                        ? name.isSimple()
                            && name.getSimple()
                                .equalsIgnoreCase(SqlValidatorUtil.alias(items.get(index)))
                        : key instanceof SqlNumericLiteral number
                            && number.toValue().equals(String.valueOf(index + 1)))
            .mapToObj(index -> SqlUtil.stripAs(items.get(index)))
            .findFirst()
            .orElse(key);
    return types.of(value, input) == Subtype.JSONB ? JsonOverloads.sortKey(value) : key;
  }
}
