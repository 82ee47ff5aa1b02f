package io.civilizer.planner.language;

import io.civilizer.core.source.ColumnComparison;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Literals;
import io.civilizer.core.type.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/**
 * The placeholders that a plan can be made without: those that are compared with a column. Such a
 * comparison means the same for every value of the column's own type. Anywhere else, a value may
 * decide a type or a meaning, as in {@code round(x, ?)}.
 */
final class ComparedPlaceholders {
  /** A longer list of constants becomes one operator, which a list of placeholders does not. */
  private static final int MOST = 20;

  private ComparedPlaceholders() {}

  /** Whether the statement has no other placeholders. */
  static boolean areAllOf(SqlNode statement) {
    List<SqlNode> compared = new ArrayList<>();
    statement.accept(
        new SqlShuttle() {
          @Override
          public @Nullable SqlNode visit(SqlCall call) {
            if ((call.isA(ColumnComparison.KINDS)
                    || call.isA(Set.of(SqlKind.BETWEEN, SqlKind.IN, SqlKind.NOT_IN)))
                && call.getOperandList().stream().anyMatch(SqlIdentifier.class::isInstance)) {
              call.getOperandList().stream()
                  .flatMap(
                      part -> part instanceof SqlNodeList list ? list.stream() : Stream.of(part))
                  .filter(SqlDynamicParam.class::isInstance)
                  .forEach(compared::add);
            }
            return super.visit(call);
          }
        });
    return compared.size() <= MOST && compared.size() == Placeholders.in(statement).size();
  }

  /** Whether the call compares a column with a placeholder of the same type. */
  static boolean isComparison(RexCall call) {
    return call.isA(ColumnComparison.KINDS)
        && call.getOperands().stream().anyMatch(RexInputRef.class::isInstance)
        && typeOf(call.getOperands().get(0)).equals(typeOf(call.getOperands().get(1)));
  }

  /** The comparison with its value; empty unless the column's type holds exactly that value. */
  static Optional<RexNode> fill(
      RexCall comparison, List<@Nullable Object> values, RexBuilder builder) {
    List<RexNode> operands = new ArrayList<>(comparison.getOperands());
    int side = operands.get(0) instanceof RexDynamicParam ? 0 : 1;
    int index = ((RexDynamicParam) operands.get(side)).getIndex();
    ColumnType type = typeOf(operands.get(side));
    Object value = index < values.size() ? inType(values.get(index), type) : null;
    if (value == null) {
      return Optional.empty();
    }
    operands.set(side, Literals.of(builder, value, type));
    return Optional.of(comparison.clone(comparison.getType(), operands));
  }

  private static @Nullable Object inType(@Nullable Object given, ColumnType type) {
    Object value = given instanceof Placeholders.Typed typed ? typed.value() : given;
    boolean isWhole = value instanceof Long || value instanceof Integer || value instanceof Short;
    if (value != null
        && (isWhole || given instanceof BigDecimal)
        && type.isNumber()
        && !type.isApproximate()) {
      BigDecimal number = new BigDecimal(value.toString());
      // The language refuses a constant of more digits, or reads it in another type.
      if (number.precision() + Math.abs((long) number.scale()) > ColumnType.MAX_PRECISION) {
        return null;
      }
      Object held = Values.parse(number.toPlainString(), type);
      return held != null && new BigDecimal(held.toString()).compareTo(number) == 0 ? held : null;
    }
    return (given instanceof String && type.isText())
            || (given instanceof LocalDate date
                && type.equals(ColumnType.DATE)
                && date.equals(Values.parse(Values.text(date), type)))
        ? given
        : null;
  }

  private static ColumnType typeOf(RexNode node) {
    return CalciteTypes.fromCalcite(node.getType());
  }
}
