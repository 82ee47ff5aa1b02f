package io.civilizer.core.sql;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexWindow;

/**
 * Replaces the computed keys of windows with further columns of the input. DuckDB refuses a key
 * that may raise an error, as a division may.
 */
final class WindowKeys extends RexShuttle {
  /** What the further columns hold. */
  final List<RexNode> computed = new ArrayList<>();

  private final int width;

  WindowKeys(int width) {
    this.width = width;
  }

  @Override
  public RexNode visitOver(RexOver over) {
    RexWindow window = over.getWindow();
    for (RexNode key :
        Iterables.concat(
            window.partitionKeys, Lists.transform(window.orderKeys, order -> order.left))) {
      if (key instanceof RexCall && !(key instanceof RexSubQuery) && !computed.contains(key)) {
        computed.add(key);
      }
    }
    return super.visitOver(over);
  }

  @Override
  public RexNode visitCall(RexCall call) {
    int index = computed.indexOf(call);
    return index < 0 ? super.visitCall(call) : new RexInputRef(width + index, call.getType());
  }
}
