package io.civilizer.planner.session;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;

/** What a statement has to tell its user beside the result. */
final class Remarks {
  /** What may make the result differ from what was meant. */
  final Set<String> warnings = new LinkedHashSet<>();

  /** Lines for {@code EXPLAIN}. */
  final Set<String> notes = new LinkedHashSet<>();

  /** What a statement that changes something did. */
  final List<String> notices = new ArrayList<>();

  /** Makes a plan that the user did not ask for, and so must hear nothing of. */
  RelNode quietly(Supplier<RelNode> plan) {
    Set<String> warned = Set.copyOf(warnings);
    Set<String> noted = Set.copyOf(notes);
    try {
      return plan.get();
    } finally {
      warnings.retainAll(warned);
      notes.retainAll(noted);
    }
  }
}
