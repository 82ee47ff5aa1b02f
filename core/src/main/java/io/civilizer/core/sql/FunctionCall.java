package io.civilizer.core.sql;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.function.DeclaredFunction;
import io.civilizer.core.function.DeclaredFunctions;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Literals;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * A call of a scalar function, with the SQL of its operands.
 *
 * @param name the name by which it is called, in capitals, for messages
 */
public record FunctionCall(RexCall node, String name, List<String> operands) {
  private static final Pattern PLACE = Pattern.compile("\\$(\\d)");

  public FunctionCall(RexCall node, List<String> operands) {
    this(node, node.getOperator().getName().toUpperCase(Locale.ROOT), operands);
  }

  /** Null unless it is declared, and with that many operands. */
  public @Nullable DeclaredFunction function() {
    return DeclaredFunctions.calledBy(node.getOperator(), operands.size()).orElse(null);
  }

  /** Whether it has an operand at that place, where 1 is the first, as {@code $1} is. */
  public boolean has(int place) {
    return operands.size() >= place;
  }

  public String operand(int index) {
    return operands.get(index);
  }

  public RelDataType typeOf(int index) {
    return node.getOperands().get(index).getType();
  }

  /** Whether a cast to that type of text may have to cut the value short. */
  public static boolean cutsText(RelDataType from, RelDataType to) {
    return to.getPrecision() >= 0
        && !(SqlTypeUtil.isCharacter(from)
            && from.getPrecision() >= 0
            && from.getPrecision() <= to.getPrecision());
  }

  /** The value of an operand that is translated here, such as a pattern. */
  public String constant(int index) {
    if (RexUtil.removeNullabilityCast(CalciteTypes.FACTORY, node.getOperands().get(index))
            instanceof RexLiteral literal
        && Literals.value(literal) instanceof String text) {
      return text;
    }
    throw CivilizerException.unsupported(
        name + " with anything but constant text as argument " + (index + 1));
  }

  public String fill(String template) {
    return fill(template, operands);
  }

  /** {@code $1} is the first operand. */
  public static String fill(String template, List<String> operands) {
    // Matcher's own replacement would scan each operand twice, and one may be a long constant.
    StringBuilder filled = new StringBuilder();
    Matcher place = PLACE.matcher(template);
    int done = 0;
    while (place.find()) {
      filled.append(template, done, place.start());
      filled.append(operands.get(Integer.parseInt(place.group(1)) - 1));
      done = place.end();
    }
    return filled.append(template, done, template.length()).toString();
  }
}
