package io.civilizer.planner.extension;

import org.apache.calcite.rel.RelNode;

/** A plan node that stands for one of several meanings, of which a view pins the present best. */
public interface Choice {
  /** Names the meaning that it would take now. */
  String choose(Context context);

  RelNode pinnedTo(String choice);
}
