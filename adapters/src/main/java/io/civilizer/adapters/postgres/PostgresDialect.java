package io.civilizer.adapters.postgres;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.source.Comparison;
import io.civilizer.core.source.SourceScan;
import io.civilizer.core.sql.Dialect;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Values;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/** The conditions on one table that PostgreSQL is tested to evaluate exactly as the engine does. */
final class PostgresDialect implements Dialect {
  private final PostgresTable table;

  PostgresDialect(PostgresTable table) {
    this.table = table;
  }

  @Override
  public Relation leaf(RelNode leaf, String alias) {
    double fraction = ((SourceScan) leaf).fraction();
    String item = table.sqlName();
    if (fraction < 1) {
      BigDecimal share = BigDecimal.valueOf(fraction);
      item =
          table.isStored()
              ? item
                  + " TABLESAMPLE BERNOULLI ("
                  + share.movePointRight(2).toPlainString()
                  + ") REPEATABLE (1)"
              : "(SELECT * FROM "
                  + item
                  + " WHERE random() < "
                  + share.toPlainString()
                  + ") AS "
                  + alias;
    }
    return new Relation(item, table.reads());
  }

  @Override
  public String constant(@Nullable Object value, ColumnType type) {
    if (value == null) {
      return "NULL::" + PostgresTypes.name(type);
    }
    String text = Values.text(value);
    if (text.indexOf(0) >= 0
        || (type.isText() && !table.isUnicode())
        || (type.isDateOrTimestamp() && !text.matches("(?!000[01]|9999)\\d{4}-.*"))) {
      // The first and the last year stand for the infinities, which the server would not equal.
      throw decline("the constant " + text);
    }
    if (type.isNumber() && !type.isApproximate()) {
      return text;
    }
    String literal = "'" + text.replace("'", "''") + "'";
    return (text.contains("\\") ? "E" + literal.replace("\\", "\\\\") : literal)
        + (type.isText() ? "" : "::" + PostgresTypes.name(type));
  }

  @Override
  public String interval(RexLiteral interval) {
    throw decline("an interval");
  }

  @Override
  public String call(RexCall call, List<String> operands) {
    String name = call.getOperator().getName();
    if (Comparison.isWidening(call)) {
      // The server compares exact numbers of any two types, and a cast would hide an index.
      return operands.get(0);
    }
    return switch (call.getKind()) {
      case AND, OR -> "(" + String.join(" " + name + " ", operands) + ")";
      case NOT -> "(NOT " + operands.get(0) + ")";
      case IS_NULL, IS_NOT_NULL, IS_TRUE, IS_NOT_TRUE, IS_FALSE, IS_NOT_FALSE ->
          "(" + operands.get(0) + " " + name + ")";
      case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          compare(call, operands);
      case LIKE -> like(call, operands);
      default -> throw decline(name);
    };
  }

  @Override
  public String aggregate(Aggregation call, String suffix) {
    throw decline(call.function().getName());
  }

  @Override
  public String coerce(String expression, ColumnType type) {
    return expression;
  }

  private String compare(RexCall call, List<String> operands) {
    RelDataType left = call.getOperands().get(0).getType();
    boolean text = SqlTypeUtil.isCharacter(left);
    if (!Comparison.isSameFamily(left, call.getOperands().get(1).getType())
        || SqlTypeUtil.isArray(left)
        || (text && !table.isUnicode())) {
      throw decline("a comparison of " + left);
    }
    // Equality with a constant is exact in the column's own collation, and keeps its index.
    boolean equality =
        (call.isA(SqlKind.EQUALS) || call.isA(SqlKind.NOT_EQUALS))
            && call.getOperands().stream().anyMatch(RexLiteral.class::isInstance);
    return "("
        + operands.get(0)
        + (text && !equality ? " COLLATE \"C\" " : " ")
        + call.getOperator().getName()
        + " "
        + operands.get(1)
        + ")";
  }

  private static String like(RexCall call, List<String> operands) {
    // A pattern that ends in its escape character fails at different rows in the two systems.
    if (!call.getOperator().equals(SqlStdOperatorTable.LIKE)
        || operands.size() != 2
        || !(call.getOperands().get(1) instanceof RexLiteral)
        || operands.get(1).endsWith("\\'")) {
      throw decline("this pattern");
    }
    return "(" + operands.get(0) + " LIKE " + operands.get(1) + ")";
  }

  private static CivilizerException decline(String what) {
    return CivilizerException.unsupported(what + " in PostgreSQL");
  }
}
