package io.civilizer.planner.language;

import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.jspecify.annotations.Nullable;

/**
 * In ORDER BY a select alias counts only as a whole key. Within an expression, the input's column
 * wins.
 */
final class SortKeys extends SqlShuttle {
  private static final Set<SqlKind> MODIFIERS =
      Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

  private final SqlValidatorScope input;

  private SortKeys(SqlValidatorScope input) {
    this.input = input;
  }

  /** Names the table of each input column in the keys' expressions, so that no alias hides it. */
  static void qualify(SqlSelect select, SqlValidatorScope input) {
    SqlNodeList keys = select.getOrderList();
    for (int index = 0; keys != null && index < keys.size(); index++) {
      SqlNode key = keys.get(index);
      while (key.isA(MODIFIERS)) {
        key = ((SqlCall) key).operand(0);
      }
      if (key instanceof SqlCall) {
        keys.set(index, keys.get(index).accept(new SortKeys(input)));
      }
    }
  }

  @Override
  public @Nullable SqlNode visit(SqlCall call) {
    return call.isA(SqlKind.QUERY) ? call : super.visit(call);
  }

  @Override
  public SqlNode visit(SqlIdentifier name) {
    boolean isColumn =
        name.isSimple()
            && input
                    .findQualifyingTableNames(
                        name.getSimple(),
                        name,
                        input.getValidator().getCatalogReader().nameMatcher())
                    .size()
                == 1;
    return isColumn ? input.fullyQualify(name).identifier : name;
  }
}
