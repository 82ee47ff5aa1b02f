package io.civilizer.core.error;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What one statement has to tell its user beside the result. */
public final class Remarks {
  private final Set<String> warnings = new LinkedHashSet<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final List<String> notices = new ArrayList<>();
  private final List<Long> actions = new ArrayList<>();
  private final Consumer<String> progress;

  /** For a statement that nobody watches. */
  public Remarks() {
    this(step -> {});
  }

  public Remarks(Consumer<String> progress) {
    this.progress = progress;
  }

  /**
   * Tells at once what a long statement is doing. The step may name only what the user sees. One of
   * the form "Profiling: 3 of 10 done" counts within a phase, and any other starts a phase.
   */
  public void progress(String step) {
    progress.accept(step);
  }

  /** Tells the user something that may make the result differ from what they meant. */
  public void warn(String warning) {
    warnings.add(warning);
  }

  /** Tells the user what a statement did. */
  public void tell(String notice) {
    notices.add(notice);
  }

  /** Adds a line to what {@code EXPLAIN} shows. */
  public void note(String note) {
    notes.add(note);
  }

  /** Notes that the statement has added an action to the history. */
  public void acted(long action) {
    actions.add(action);
  }

  /** The action that holds all that the statement did, if there is one. */
  public OptionalLong action() {
    return actions.size() == 1 ? OptionalLong.of(actions.get(0)) : OptionalLong.empty();
  }

  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  public List<String> notices() {
    return List.copyOf(notices);
  }

  public List<String> notes() {
    return List.copyOf(notes);
  }

  /** Does work that the user did not ask for, and drops its warnings and notes. */
  public <T> T quietly(Supplier<T> work) {
    Set<String> warned = Set.copyOf(warnings);
    Set<String> noted = Set.copyOf(notes);
    try {
      return work.get();
    } finally {
      warnings.retainAll(warned);
      notes.retainAll(noted);
    }
  }
}
