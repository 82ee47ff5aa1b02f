package io.civilizer.planner.language;

import static java.util.Objects.requireNonNull;

import io.civilizer.core.name.NameLookup;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** The tables of the WITH clauses that are visible at one place in a statement, innermost first. */
final class CommonTables {
  private final Deque<SqlWithItem> items = new ArrayDeque<>();

  void push(SqlWithItem item) {
    items.push(item);
  }

  void pop() {
    items.pop();
  }

  List<String> matching(String name) {
    return NameLookup.matching(
        name, items.stream().map(item -> item.name.getSimple()).toList(), common -> common);
  }

  /** The query under the common tables that it names, so that it can be validated on its own. */
  SqlNode around(SqlNode query) {
    SqlNode whole = query;
    for (SqlWithItem item : items) {
      if (mentions(whole, item.name.getSimple())) {
        SqlParserPos position = query.getParserPosition();
        whole = new SqlWith(position, new SqlNodeList(List.of(copy(item)), position), whole);
      }
    }
    return whole;
  }

  private static boolean mentions(SqlNode query, String name) {
    Set<String> names = new HashSet<>();
    query.accept(
        new SqlShuttle() {
          @Override
          public SqlNode visit(SqlIdentifier identifier) {
            if (identifier.isSimple()) {
              names.add(identifier.getSimple());
            }
            return identifier;
          }
        });
    return names.contains(name);
  }

  /** Validation rewrites a tree, and the statement has yet to validate its own. */
  private static SqlNode copy(SqlNode node) {
    return requireNonNull(
        node.accept(
            new SqlShuttle() {
              @Override
              public SqlNode visit(SqlIdentifier identifier) {
                return identifier.clone(identifier.getParserPosition());
              }

              @Override
              public @Nullable SqlNode visit(SqlCall call) {
                CallCopyingArgHandler operands = new CallCopyingArgHandler(call, true);
                call.getOperator().acceptCall(this, call, false, operands);
                return operands.result();
              }
            }));
  }
}
