package io.civilizer.core.sql;

import java.util.List;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.ReturnTypes;

/** Gives its operand's value, or NULL in a row where computing that fails. */
public final class Attempt extends SqlFunction {
  private static final String TRIAL = "$trial";

  private final String subject;

  private Attempt(String name, String subject) {
    super(
        name,
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.ARG0_FORCE_NULLABLE,
        null,
        null,
        SqlFunctionCategory.SYSTEM);
    this.subject = subject;
  }

  /** {@code subject} is what an engine names if it cannot go on after a failure. */
  public static RexNode of(RexBuilder builder, RexNode operand, String subject) {
    return builder.makeCall(new Attempt("$attempt", subject), List.of(operand));
  }

  /**
   * An attempt to run on no rows. The query fails if the engine finds a constant in it that fails.
   */
  public static RexNode trial(RexBuilder builder, RexNode operand, String subject) {
    return builder.makeCall(new Attempt(TRIAL, subject), List.of(operand));
  }

  public boolean isTrial() {
    return getName().equals(TRIAL);
  }

  public String subject() {
    return subject;
  }
}
