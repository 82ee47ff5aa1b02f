package io.civilizer.core.error;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** A failure whose message is fit for a user: it names the object, the cause and the remedy. */
public final class CivilizerException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final SqlState state;

  public CivilizerException(SqlState state, String message) {
    this(state, message, null);
  }

  public CivilizerException(SqlState state, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.state = state;
  }

  /** The refusal of a piece of SQL that we cannot evaluate exactly. */
  public static CivilizerException unsupported(String what) {
    return new CivilizerException(
        SqlState.UNSUPPORTED,
        "Cannot run "
            + what
            + ": it is not supported. Rewrite the query without it; docs/sql.md lists what is"
            + " supported.");
  }

  public static CivilizerException divisionByZero(@Nullable Throwable cause) {
    return new CivilizerException(
        SqlState.DIVISION_BY_ZERO,
        "Division by zero. Guard the divisor with NULLIF(divisor, 0).",
        cause);
  }

  public static CivilizerException tooManyRows(@Nullable Throwable cause) {
    return new CivilizerException(
        SqlState.TOO_MANY_ROWS,
        "A subquery that stands for one value returned more than one row. Add LIMIT 1, or use IN.",
        cause);
  }

  /** A failed file operation; {@code action} completes "Cannot ...". */
  public static CivilizerException io(String action, IOException cause) {
    String reason = firstLine(cause);
    if (cause instanceof NoSuchFileException) {
      reason = "it does not exist";
    } else if (cause instanceof AccessDeniedException) {
      reason = "permission denied";
    } else if (cause instanceof FileAlreadyExistsException) {
      reason = "a file is in the way";
    }
    return new CivilizerException(
        SqlState.IO,
        "Cannot "
            + action
            + ": "
            + reason
            + ". Check the path, its permissions and the free disk space.",
        cause);
  }

  /** Finds our own exception under the wrappers of libraries; anything else is a fault of ours. */
  public static CivilizerException of(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof CivilizerException ours) {
        return ours;
      }
    }
    Throwable root = Throwables.getRootCause(failure);
    return new CivilizerException(
        SqlState.INTERNAL,
        "Internal error ("
            + root.getClass().getSimpleName()
            + ": "
            + firstLine(root)
            + "). Please report it, with the command or query that caused it.",
        failure);
  }

  /** The first line of a library's message, without its full stop, to be quoted in a sentence. */
  public static String firstLine(Throwable failure) {
    String line =
        requireNonNullElse(failure.getMessage(), "")
            .lines()
            .findFirst()
            .orElse(failure.getClass().getSimpleName())
            .strip();
    return line.endsWith(".") ? line.substring(0, line.length() - 1) : line;
  }

  public SqlState state() {
    return state;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
