package io.civilizer.planner.language;

import com.google.common.base.Splitter;
import io.civilizer.core.cancel.Checkpoints;
import io.civilizer.core.error.SqlState;
import io.civilizer.planner.parse.ArraySyntax;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlCollectionTypeNameSpec;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/**
 * Rewrites, before their operands are bound, the calls and casts that PostgreSQL's catalog queries
 * use. A plan has no type such as regclass: a cast to it gives the oid where it is compared or cast
 * to a number, and else the name.
 */
final class CatalogSyntax {

  private static final String EXPAND_ARRAY = "_pg_expandarray";

  /** The catalog's columns of the types int2vector and oidvector, whose subscripts begin at 0. */
  private static final Set<String> VECTORS =
      Set.of("indkey", "indoption", "indclass", "indcollation", "proargtypes");

  private static final Set<String> WHOLE_NUMBERS =
      Set.of("oid", "int4", "int8", "integer", "bigint");

  private final FactLookups lookups;
  private final Consumer<String> noteRoutine;
  private final Set<String> vectors = new HashSet<>();
  private final boolean isView;
  private boolean hasExpandedArray;

  CatalogSyntax(CatalogFacts facts, boolean isView, Consumer<String> noteRoutine) {
    this.isView = isView;
    this.noteRoutine = noteRoutine;
    lookups = new FactLookups(facts);
  }

  /** Whether the call or cast gives what it finds in the catalog or the session. */
  static boolean readsFacts(SqlCall call) {
    return call.getKind() == SqlKind.CAST
        ? OidAlias.named(typeName(call)).isPresent()
        : call.getOperator() instanceof SqlFunction
            && CatalogFunctions.readsFacts(call.getOperator().getName().toLowerCase(Locale.ROOT));
  }

  /** From here on the names of the catalog's vectors stand for those. */
  void noteCatalogTable() {
    vectors.addAll(VECTORS);
  }

  /** A vector is still one under another name. */
  void noteAliases(List<SqlNode> items) {
    for (SqlNode item : items) {
      if (item instanceof SqlCall named
          && item.getKind() == SqlKind.AS
          && isVector(named.operand(0))) {
        vectors.add(lastName(named.operand(1)));
      }
    }
  }

  /** The places of the valid query's columns that are vectors. */
  Set<Integer> vectorColumns(SqlNode query) {
    if (vectors.isEmpty() || !(ResultNames.first(query) instanceof SqlSelect select)) {
      return Set.of();
    }
    return IntStream.range(0, select.getSelectList().size())
        .filter(index -> isVector(SqlUtil.stripAs(select.getSelectList().get(index))))
        .boxed()
        .collect(Collectors.toSet());
  }

  /** What replaces the call. Its operands may be changed in place instead. */
  Optional<SqlNode> rewrite(SqlCall call) {
    String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
    if (call.getOperator() instanceof SqlFunction && CatalogFunctions.has(name)) {
      if (CatalogFunctions.givesTable(name)) {
        throw Nodes.failure(
            SqlState.UNSUPPORTED,
            call,
            "Cannot select " + name + " as one value: it gives a table. Put it in FROM.");
      }
      if (isView && name.equals("set_config")) {
        throw Nodes.failure(
            SqlState.UNSUPPORTED,
            call,
            "A view cannot change its reader's settings. Leave set_config out.");
      }
      hasExpandedArray |= name.equals(EXPAND_ARRAY);
      return Optional.of(expand(call));
    } else if (call.getKind() == SqlKind.CAST) {
      return cast(call);
    } else if (call.getKind() == SqlKind.DOT) {
      return field(call);
    } else if (call.getKind() == SqlKind.ITEM
        && isVector(call.operand(0))
        && !Nodes.isCall(call.operand(1), ArraySyntax.RANGE)) {
      call.setOperand(0, elements(call.operand(0)));
      call.setOperand(1, Nodes.call(SqlStdOperatorTable.PLUS, call.operand(1), Nodes.number(1)));
    } else if (call.isA(SqlKind.COMPARISON)
        || call.isA(
            Set.of(
                SqlKind.IS_DISTINCT_FROM,
                SqlKind.IS_NOT_DISTINCT_FROM,
                SqlKind.SOME,
                SqlKind.ALL))) {
      compare(call);
    } else if (Set.of("array_lower", "array_upper", "generate_subscripts").contains(name)
        && call.operandCount() == 2
        && isVector(call.operand(0))) {
      call.setOperand(0, elements(call.operand(0)));
      return Optional.of(Nodes.call(SqlStdOperatorTable.MINUS, call, Nodes.number(1)));
    }
    return Optional.empty();
  }

  SqlNode expand(SqlCall call) {
    String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
    noteRoutine.accept(BuiltIns.PG_CATALOG + "." + name);
    return CatalogFunctions.expand(name, call, lookups);
  }

  private Optional<SqlNode> cast(SqlCall cast) {
    String type = typeName(cast);
    SqlNode value = cast.operand(0);
    SqlParserPos position = cast.getParserPosition();
    Optional<OidAlias> alias = OidAlias.named(type);
    if (alias.isPresent()) {
      return Optional.of(lookups.name(alias.get(), asOid(cast)));
    } else if (WHOLE_NUMBERS.contains(type)) {
      cast.setOperand(0, asOid(value));
    } else if (type.equals("int2vector") || type.equals("oidvector")) {
      return Optional.of(Nodes.function("_pg_" + type, position, List.of(value)));
    } else if (isVector(value) && (type.equals("text") || type.equals("varchar"))) {
      return Optional.of(
          Nodes.function("array_to_string", position, List.of(elements(value), Nodes.text(" "))));
    }
    return castOfElements(cast);
  }

  /** {@code '{a,b}'::regtype[]} as {@code ARRAY['a'::regtype, 'b'::regtype]}. */
  private static Optional<SqlNode> castOfElements(SqlNode value) {
    if (!(value instanceof SqlCall cast
        && cast.getKind() == SqlKind.CAST
        && cast.operand(1) instanceof SqlDataTypeSpec type
        && type.getTypeNameSpec() instanceof SqlCollectionTypeNameSpec array
        && OidAlias.named(lastName(array.getElementTypeName().getTypeName())).isPresent())) {
      return Optional.empty();
    }
    SqlParserPos position = cast.getParserPosition();
    List<SqlNode> elements = new ArrayList<>();
    if (cast.operand(0) instanceof SqlCharStringLiteral text
        && text.getValueAs(String.class).matches("\\s*\\{[^{}\"\\\\]*}\\s*")) {
      for (String name :
          Splitter.onPattern("[{,}]")
              .trimResults()
              .omitEmptyStrings()
              .split(text.getValueAs(String.class))) {
        elements.add(
            name.equalsIgnoreCase("NULL") ? SqlLiteral.createNull(position) : Nodes.text(name));
      }
    } else if (cast.operand(0) instanceof SqlCall items
        && items.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR) {
      elements.addAll(items.getOperandList());
    } else {
      throw Nodes.failure(
          SqlState.UNSUPPORTED,
          cast,
          "Cannot cast this to an array of names. Give '{a,b}' without inner quotes, or"
              + " ARRAY[...].");
    }
    if (elements.isEmpty()) {
      return Optional.of(Nodes.function("_pg_oidvector", position, List.of(Nodes.text(""))));
    }
    SqlNode element = new SqlDataTypeSpec(array.getElementTypeName(), position);
    elements.replaceAll(item -> SqlStdOperatorTable.CAST.createCall(position, item, element));
    return Optional.of(SqlStdOperatorTable.ARRAY_VALUE_CONSTRUCTOR.createCall(position, elements));
  }

  /** Beside a regclass, a quoted constant is one too. */
  private void compare(SqlCall call) {
    if (call.operandCount() == 2) {
      for (int side = 0; side < 2; side++) {
        int other = 1 - side;
        alias(call.operand(side))
            .ifPresent(type -> call.setOperand(other, named(type, call.operand(other))));
      }
      call.setOperand(0, asOid(call.operand(0)));
      call.setOperand(1, asOid(call.operand(1)));
    }
  }

  private SqlNode named(OidAlias type, SqlNode value) {
    if (value instanceof SqlNodeList list) {
      list.replaceAll(item -> named(type, item));
    }
    return value instanceof SqlCharStringLiteral ? lookups.oid(type, value, true) : value;
  }

  /** The value, list or subquery, with oids for its casts to regclass and its like. */
  private SqlNode asOid(SqlNode value) {
    Checkpoints.pass();
    Optional<OidAlias> type = alias(value);
    Optional<SqlNode> array = castOfElements(value);
    if (array.isPresent()) {
      return asOid(array.get());
    } else if (type.isPresent()) {
      SqlCall call = (SqlCall) value;
      noteRoutine.accept(BuiltIns.PG_CATALOG + "." + type.get().table);
      return lookups.oid(type.get(), asOid(call.operand(0)), call.getKind() == SqlKind.CAST);
    } else if (value instanceof SqlNodeList list) {
      for (int index = 0; index < list.size(); index++) {
        SqlNode item = list.get(index);
        SqlNode oid = asOid(item);
        if (!oid.equals(item)) {
          list.set(index, oid);
        }
      }
    } else if (value instanceof SqlSelect select) {
      var unused = asOid(select.getSelectList());
    } else if (value instanceof SqlBasicCall call
        && (call.isA(SqlKind.SET_QUERY)
            || call.isA(
                Set.of(
                    SqlKind.VALUES, SqlKind.ROW, SqlKind.AS, SqlKind.ARRAY_VALUE_CONSTRUCTOR)))) {
      for (int index = 0; index < call.operandCount(); index++) {
        SqlNode operand = call.operand(index);
        SqlNode oid = asOid(operand);
        if (!oid.equals(operand)) {
          call.setOperand(index, oid);
        }
      }
    }
    return value;
  }

  /** The fields x and n of a record of _pg_expandarray, which is its text here. */
  private Optional<SqlNode> field(SqlCall dot) {
    SqlNode record = dot.operand(0);
    String field = dot.operand(1).toString().toLowerCase(Locale.ROOT);
    if (!field.equals("x") && !field.equals("n")) {
      return Optional.empty();
    } else if (record instanceof SqlCall call
        && call.getOperator().getName().equalsIgnoreCase(EXPAND_ARRAY)) {
      return Optional.of(
          Nodes.function(
              EXPAND_ARRAY + "_" + field, dot.getParserPosition(), call.getOperandList()));
    }
    return hasExpandedArray
        ? Optional.of(
            Nodes.function("_pg_field_" + field, dot.getParserPosition(), List.of(record)))
        : Optional.empty();
  }

  /** The vector as a plain array. */
  private static SqlNode elements(SqlNode vector) {
    return Nodes.function("_pg_oidvector", vector.getParserPosition(), List.of(vector));
  }

  private boolean isVector(SqlNode value) {
    return !vectors.isEmpty()
        && value instanceof SqlIdentifier name
        && vectors.contains(lastName(name));
  }

  private static Optional<OidAlias> alias(SqlNode value) {
    if (!(value instanceof SqlBasicCall call)) {
      return Optional.empty();
    } else if (call.getKind() == SqlKind.CAST) {
      return OidAlias.named(typeName(call));
    }
    String name = call.getOperator().getName();
    return name.regionMatches(true, 0, "to_reg", 0, 6) && call.operandCount() == 1
        ? OidAlias.named(name.substring("to_".length()))
        : Optional.empty();
  }

  /** Empty for an array or an interval. */
  private static String typeName(SqlCall cast) {
    return cast.operand(1) instanceof SqlDataTypeSpec type
            && !(type.getTypeNameSpec() instanceof SqlCollectionTypeNameSpec)
        ? lastName(type.getTypeName())
        : "";
  }

  private static String lastName(SqlIdentifier name) {
    return Util.last(name.names).toLowerCase(Locale.ROOT);
  }
}
