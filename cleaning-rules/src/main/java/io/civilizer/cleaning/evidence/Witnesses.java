package io.civilizer.cleaning.evidence;

import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The two sorts of witness. Each learns what is usual when it is made, and serves one table. */
public final class Witnesses {
  private Witnesses() {}

  /** Looks at the values of one column, each on its own, on one thread at a time. */
  public interface OfValues {
    /** The value is not blank. */
    @Nullable Sign judge(String value);
  }

  /** Looks at a row as a whole. Several threads ask it at once. */
  public interface OfRows {
    /** Hands over each sign with its column. */
    void inspect(RowTexts row, ObjIntConsumer<Sign> signs);

    /** Adds what speaks for a cell that some witness has a sign on. */
    default void vouch(RowTexts row, int column, Measures measures) {}
  }

  /** A row's cells. */
  public interface RowTexts {
    /** Null for a blank cell. */
    @Nullable String filled(int column);

    /** The row's position in the sample if that is the whole table, and else -1. */
    int place();
  }
}
