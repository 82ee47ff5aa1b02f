package io.civilizer.core.source;

import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Literals;
import io.civilizer.core.type.Values;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/**
 * A condition of the form "column operator constant", with the constant in the column's own type.
 *
 * @param kind one of the six comparisons
 */
public record ColumnComparison(int column, SqlKind kind, Object value) {
  public static final Set<SqlKind> KINDS =
      Set.of(
          SqlKind.EQUALS,
          SqlKind.NOT_EQUALS,
          SqlKind.LESS_THAN,
          SqlKind.LESS_THAN_OR_EQUAL,
          SqlKind.GREATER_THAN,
          SqlKind.GREATER_THAN_OR_EQUAL);

  /** Empty if the condition has another form, or the column's type cannot hold the constant. */
  public static Optional<ColumnComparison> of(RexNode condition) {
    if (!(condition instanceof RexCall call) || !KINDS.contains(call.getKind())) {
      return Optional.empty();
    }
    RexNode left = call.getOperands().get(0);
    RexNode right = call.getOperands().get(1);
    return of(left, call.getKind(), right).or(() -> of(right, call.getKind().reverse(), left));
  }

  private static Optional<ColumnComparison> of(RexNode left, SqlKind kind, RexNode right) {
    if (!(withoutWidening(left) instanceof RexInputRef column)
        || !(withoutWidening(right) instanceof RexLiteral literal)
        || !isSameFamily(column.getType(), literal.getType())) {
      return Optional.empty();
    }
    ColumnType type = CalciteTypes.fromCalcite(column.getType());
    return Optional.ofNullable(Literals.value(literal))
        .map(value -> Values.parse(Values.text(value), type))
        .map(value -> new ColumnComparison(column.getIndex(), kind, value));
  }

  /** Whether every store compares values of the two types without converting either inexactly. */
  public static boolean isSameFamily(RelDataType a, RelDataType b) {
    return (SqlTypeUtil.isExactNumeric(a) && SqlTypeUtil.isExactNumeric(b))
        || (SqlTypeUtil.isCharacter(a) && SqlTypeUtil.isCharacter(b))
        || a.getSqlTypeName() == b.getSqlTypeName();
  }

  /** Whether this is a cast between exact number types that has room for every value. */
  public static boolean isWidening(RexCall call) {
    if (!call.isA(SqlKind.CAST)) {
      return false;
    }
    RelDataType from = call.getOperands().get(0).getType();
    RelDataType to = call.getType();
    return SqlTypeUtil.isExactNumeric(from)
        && SqlTypeUtil.isExactNumeric(to)
        && (SqlTypeUtil.isDecimal(to) || !SqlTypeUtil.isDecimal(from))
        && to.getScale() >= from.getScale()
        && to.getPrecision() - to.getScale() >= from.getPrecision() - from.getScale();
  }

  private static RexNode withoutWidening(RexNode node) {
    return node instanceof RexCall cast && isWidening(cast) ? cast.getOperands().get(0) : node;
  }
}
