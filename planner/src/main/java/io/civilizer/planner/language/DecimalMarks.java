package io.civilizer.planner.language;

import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.function.DeclaredFunction;
import io.civilizer.core.function.DeclaredFunctions;
import io.civilizer.core.function.JsonFunction;
import io.civilizer.core.function.TextFunction;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.source.TableSchema.DecimalMark;
import io.civilizer.core.sql.WrittenNumbers;
import io.civilizer.planner.operator.StoredText;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Tells which decimal marks the numbers in a text may have. */
public final class DecimalMarks extends TextMarks<DecimalMark> {

  DecimalMarks(RelNode plan, Catalog catalog) {
    super(plan, catalog, DecimalMark.POINT);
  }

  /** Those of each column of the plan's result. */
  public static List<Set<DecimalMark>> ofResult(RelNode plan, Catalog catalog) {
    return new DecimalMarks(plan, catalog).ofColumns(plan);
  }

  @Override
  DecimalMark ofColumn(ColumnName column) {
    return catalog.decimalMark(column);
  }

  @Override
  Set<DecimalMark> ofStored(StoredText stored, int column) {
    return stored.decimalMarks(column);
  }

  @Override
  boolean hasTwoReadings(String constant) {
    return WrittenNumbers.isAmbiguous(constant);
  }

  @Override
  Set<DecimalMark> ofCall(RexCall call, Function<RexNode, Set<DecimalMark>> operands) {
    return writesPoint(call) ? Set.of(ours) : union(call.getOperands().stream().map(operands));
  }

  /**
   * Whether the call prints a number itself, or is the user's own conversion of the decimal mark.
   * Any other function of text, such as one that cuts off a unit, leaves the mark as it was.
   */
  private static boolean writesPoint(RexCall call) {
    List<RexNode> operands = call.getOperands();
    DeclaredFunction function = DeclaredFunctions.named(call.getOperator().getName()).orElse(null);
    if (function instanceof TextFunction text) {
      return switch (text) {
        case WITH_POINT -> true;
        case TRANSLATE -> constant(operands.get(1)).contains(",");
        case REPLACE, REGEXP_REPLACE ->
            constant(operands.get(1)).equals(",")
                || (constant(operands.get(1)).contains(",")
                    && constant(operands.get(2)).contains("."));
        case CONCAT, CONCAT_WS, CONCAT_OPERATOR, OVERLAY ->
            operands.stream()
                .anyMatch(operand -> constant(operand).contains(".") || hasFraction(operand));
        default -> false;
      };
    }
    return function instanceof JsonFunction
        || (call.isA(SqlKind.CAST) && hasFraction(operands.get(0)));
  }

  private static boolean hasFraction(RexNode value) {
    return SqlTypeUtil.isNumeric(value.getType()) && !SqlTypeUtil.isIntType(value.getType());
  }
}
