package io.civilizer.planner.language;

import io.civilizer.core.decision.View;
import io.civilizer.planner.parse.QueryForms;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.jspecify.annotations.Nullable;

/**
 * The places in a query at which a view pins something, found from its text alone. A place is given
 * as a {@link View} has it.
 *
 * @param tables the names in FROM, but for those of the built-in schemas
 * @param commonTables the names that a WITH defines, in lower case
 * @param choices the calls of {@code compose}, in the order of the text
 * @param unpinned the built-in tables, the casts to regclass and its like, and the other table
 *     functions and information functions that are given text, which may be a table's name
 */
public record PinPlaces(
    Map<String, List<String>> tables,
    Set<String> commonTables,
    List<String> choices,
    List<SqlNode> unpinned) {
  public static PinPlaces in(SqlNode query) {
    PinPlaces found =
        new PinPlaces(new LinkedHashMap<>(), new HashSet<>(), new ArrayList<>(), new ArrayList<>());
    query.accept(
        new SqlBasicVisitor<Void>() {
          @Override
          public Void visit(SqlCall call) {
            found.note(call);
            return super.visit(call);
          }
        });
    return found;
  }

  private void note(SqlCall call) {
    if (call instanceof SqlSelect select && select.getFrom() != null) {
      from(select.getFrom());
    } else if (call instanceof SqlWithItem item) {
      commonTables.add(item.name.getSimple().toLowerCase(Locale.ROOT));
    } else if (call.getKind() == SqlKind.EXPLICIT_TABLE) {
      from(call.operand(0));
    } else if (call.getKind() == SqlKind.COLLECTION_TABLE
        && call.operand(0) instanceof SqlCall function
        && function.getOperator().getName().equalsIgnoreCase("compose")) {
      choices.add(PinnedNames.place(function.getParserPosition()));
    } else if (call.getKind() == SqlKind.COLLECTION_TABLE && hasText(call)) {
      unpinned.add(call);
    } else if (CatalogSyntax.readsFacts(call)
        && (call.getKind() == SqlKind.CAST || hasText(call))) {
      unpinned.add(call);
    }
  }

  private static boolean hasText(@Nullable SqlNode node) {
    return node instanceof SqlCharStringLiteral
        || (node instanceof SqlCall call
            && call.getOperandList().stream().anyMatch(PinPlaces::hasText))
        || (node instanceof SqlNodeList list && list.stream().anyMatch(PinPlaces::hasText));
  }

  private void from(SqlNode from) {
    if (from instanceof SqlIdentifier name) {
      String schema = name.isSimple() ? "" : name.names.get(0).toLowerCase(Locale.ROOT);
      if (!Set.of(BuiltIns.LINKAGE, BuiltIns.INFORMATION_SCHEMA, BuiltIns.PG_CATALOG)
          .contains(schema)) {
        tables.put(PinnedNames.place(name.getParserPosition()), name.names);
      } else {
        unpinned.add(name);
      }
    } else if (from instanceof SqlJoin join) {
      from(join.getLeft());
      from(join.getRight());
    } else if (from.isA(Set.of(SqlKind.AS, SqlKind.LATERAL, SqlKind.TABLESAMPLE))
        || Nodes.isCall(from, QueryForms.PIVOT)
        || Nodes.isCall(from, QueryForms.UNPIVOT)) {
      from(((SqlCall) from).operand(0));
    }
  }
}
