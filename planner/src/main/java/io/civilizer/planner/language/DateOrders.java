package io.civilizer.planner.language;

import io.civilizer.core.catalog.Catalog;
import io.civilizer.core.engine.FragmentScan;
import io.civilizer.core.name.ColumnName;
import io.civilizer.core.source.Fragment;
import io.civilizer.core.sql.TimeRoutineCall;
import io.civilizer.core.time.DateOrder;
import io.civilizer.planner.operator.CopiedText;
import io.civilizer.planner.operator.StoredText;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Tells in which orders the dates in a text may have day, month and year. */
public final class DateOrders extends TextMarks<DateOrder> {
  private static final Pattern THREE_NUMBERS =
      Pattern.compile("(?<!\\d)\\d\\d?[-./ ]+\\d\\d?[-./ ]+\\d");

  /** The functions that can put the pieces of a date together in another order. */
  private static final Set<String> ASSEMBLING =
      Set.of("||", "concat", "concat_ws", "format", "overlay", "array_to_string", "reverse");

  DateOrders(RelNode plan, Catalog catalog) {
    super(plan, catalog, DateOrder.MDY);
  }

  /** Those of each column of the plan's result. */
  public static List<Set<DateOrder>> ofResult(RelNode plan, Catalog catalog) {
    return new DateOrders(plan, catalog).ofColumns(plan);
  }

  @Override
  DateOrder ofColumn(ColumnName column) {
    return catalog.dateOrder(column);
  }

  @Override
  Set<DateOrder> ofStored(StoredText stored, int column) {
    return stored.dateOrders(column);
  }

  @Override
  boolean hasTwoReadings(String constant) {
    return THREE_NUMBERS.matcher(constant).find();
  }

  @Override
  Set<DateOrder> trace(RelNode node, int column) {
    if (node instanceof FragmentScan scan
        && scan.fragment() instanceof Fragment.Rows rows
        && rows.reader() instanceof CopiedText copied) {
      return union(copied.sourcesOf(column).stream().map(source -> Set.of(ofColumn(source))));
    }
    return super.trace(node, column);
  }

  @Override
  Set<DateOrder> ofCall(RexCall call, Function<RexNode, Set<DateOrder>> operands) {
    if (call.getOperator() instanceof TimeRoutineCall) {
      return Set.of(ours);
    }
    String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
    List<RexNode> parts = call.getOperands();
    if ((name.equals("||") || name.equals("concat")) && isDateThenTime(parts)) {
      return operands.apply(
          parts.get(0) instanceof RexCall first && endsInGap(first)
              ? first.getOperands().get(0)
              : parts.get(0));
    }
    Set<DateOrder> orders = union(parts.stream().map(operands));
    boolean mayReorder =
        ASSEMBLING.contains(name)
            || (name.equals("regexp_replace")
                && parts.stream().skip(2).limit(1).anyMatch(part -> constant(part).contains("\\")));
    return mayReorder && !Set.of(ours).containsAll(orders) ? Set.of(DateOrder.UNKNOWN) : orders;
  }

  /** As in {@code day || ' ' || clock} and {@code day || ' 12:00'}. */
  private static boolean isDateThenTime(List<RexNode> parts) {
    RexNode first = parts.get(0);
    return first instanceof RexCall call
        ? endsInGap(call)
        : first instanceof RexInputRef
            && parts.size() > 1
            && constant(parts.get(1)).startsWith(" ");
  }

  private static boolean endsInGap(RexCall call) {
    return call.getOperator().getName().equals("||")
        && call.getOperands().get(0) instanceof RexInputRef
        && constant(call.getOperands().get(1)).equals(" ");
  }
}
