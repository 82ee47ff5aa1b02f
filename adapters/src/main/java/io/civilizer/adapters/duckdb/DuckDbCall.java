package io.civilizer.adapters.duckdb;

import io.civilizer.core.error.CivilizerException;
import io.civilizer.core.type.CalciteTypes;
import io.civilizer.core.type.Literals;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** A call of a scalar function, with its name in capitals and the SQL of its operands. */
record DuckDbCall(RexCall node, String name, List<String> operands) {
  private static final Pattern PLACE = Pattern.compile("\\$(\\d)");

  String operand(int index) {
    return operands.get(index);
  }

  RelDataType typeOf(int index) {
    return node.getOperands().get(index).getType();
  }

  /** The value of an operand that is translated here, such as a pattern. */
  String constant(int index) {
    if (RexUtil.removeNullabilityCast(CalciteTypes.FACTORY, node.getOperands().get(index))
            instanceof RexLiteral literal
        && Literals.value(literal) instanceof String text) {
      return text;
    }
    throw CivilizerException.unsupported(
        name + " with anything but constant text as argument " + (index + 1));
  }

  /** Fills the template that is listed under the name and the number of operands, if one is. */
  @Nullable String from(Map<String, String> templates) {
    String template = templates.get(name + "/" + operands.size());
    return template == null ? null : fill(template);
  }

  /** {@code $1} is the first operand. */
  String fill(String template) {
    return PLACE
        .matcher(template)
        .replaceAll(
            place -> Matcher.quoteReplacement(operand(Integer.parseInt(place.group(1)) - 1)));
  }
}
