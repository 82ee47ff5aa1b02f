package io.civilizer.core.error;

/** The kinds of failure, each with the SQLSTATE that PostgreSQL gives it. */
public enum SqlState {
  UNREACHABLE("08001"),
  CONNECTION_LOST("08006"),
  UNSUPPORTED("0A000"),
  TOO_MANY_ROWS("21000"),
  BAD_DATA("22000"),
  OUT_OF_RANGE("22003"),
  DIVISION_BY_ZERO("22012"),
  INVALID_ARGUMENT("22023"),
  INVALID_TEXT("22P02"),
  MISSING_PARAMETER("07001"),
  NOT_A_QUERY("07005"),
  READ_ONLY("25006"),
  LOGIN_REFUSED("28000"),
  UNKNOWN_SCHEMA("3F000"),
  INVALID_QUERY("42000"),
  SYNTAX("42601"),
  AMBIGUOUS("42702"),
  UNKNOWN_COLUMN("42703"),
  UNKNOWN_OBJECT("42704"),
  DUPLICATE("42710"),
  UNKNOWN_FUNCTION("42883"),
  UNKNOWN_TABLE("42P01"),
  OUT_OF_MEMORY("53200"),
  LIMIT_EXCEEDED("54000"),
  NOT_READY("55000"),
  CANCELLED("57014"),
  IO("58030"),
  CONFIGURATION("F0000"),
  INTERNAL("XX000");

  private final String code;

  SqlState(String code) {
    this.code = code;
  }

  public String code() {
    return code;
  }
}
