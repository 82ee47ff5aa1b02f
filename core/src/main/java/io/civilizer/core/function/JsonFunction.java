package io.civilizer.core.function;

import static io.civilizer.core.function.Declaration.scalar;
import static io.civilizer.core.function.FunctionTypes.operands;
import static org.apache.calcite.sql.type.SqlTypeFamily.CHARACTER;

import io.civilizer.core.type.ColumnType;
import io.civilizer.core.type.Subtype;

/**
 * The functions of JSON, which is text in a plan. There the operands of those that build JSON are
 * JSON already, and a path is an array.
 */
public enum JsonFunction implements DeclaredFunction {
  /** A cast to {@code json}, which checks the text. */
  CAST_TO_JSON(Subtype.JSON, text(1, 1).named("$json")),
  CAST_TO_JSONB(Subtype.JSONB, text(1, 1).named("$jsonb")),
  /** Plain text with the spaces of jsonb, and its keys in their own order. */
  SPACED(Subtype.JSONB, text(1, 1).named("$json_spaced")),
  /** A scalar as an array of itself, which is how jsonb takes it for an index. */
  INDEXABLE(Subtype.JSONB, text(1, 1).named("$jsonb_indexable")),
  /** A text that sorts and compares as the jsonb does. */
  SORT_KEY(Subtype.NONE, text(1, 1).named("$jsonb_sort_key")),
  MEMBER(Subtype.JSONB, text(2, 2).named("->")),
  MEMBER_AS_TEXT(Subtype.NONE, text(2, 2).named("->>")),
  AT_PATH(Subtype.JSONB, text(2, 2).named("#>")),
  AT_PATH_AS_TEXT(Subtype.NONE, text(2, 2).named("#>>")),
  JSON_EXTRACT_PATH(Subtype.JSON, scalar(ColumnType.TEXT, FunctionTypes.JSON_AND_PATH)),
  JSONB_EXTRACT_PATH(Subtype.JSONB, scalar(ColumnType.TEXT, FunctionTypes.JSON_AND_PATH)),
  JSON_EXTRACT_PATH_TEXT(Subtype.NONE, scalar(ColumnType.TEXT, FunctionTypes.JSON_AND_PATH)),
  JSONB_EXTRACT_PATH_TEXT(Subtype.NONE, scalar(ColumnType.TEXT, FunctionTypes.JSON_AND_PATH)),
  JSON_ARRAY_LENGTH(
      Subtype.NONE, scalar(ColumnType.INTEGER, 1, CHARACTER).alias("JSONB_ARRAY_LENGTH")),
  JSON_TYPEOF(Subtype.NONE, scalar(ColumnType.TEXT, 1, CHARACTER).alias("JSONB_TYPEOF")),

  // The rows of the set-returning functions, as arrays.
  JSON_ARRAY_ELEMENTS(
      Subtype.JSON, scalar(FunctionTypes.TEXTS, 1, CHARACTER).named("$json_array_elements")),
  JSONB_ARRAY_ELEMENTS(
      Subtype.JSONB, scalar(FunctionTypes.TEXTS, 1, CHARACTER).named("$jsonb_array_elements")),
  JSON_ARRAY_ELEMENTS_TEXT(
      Subtype.NONE, scalar(FunctionTypes.TEXTS, 1, CHARACTER).named("$json_array_elements_text")),
  JSONB_ARRAY_ELEMENTS_TEXT(
      Subtype.NONE, scalar(FunctionTypes.TEXTS, 1, CHARACTER).named("$jsonb_array_elements_text")),
  JSON_OBJECT_KEYS(
      Subtype.NONE, scalar(FunctionTypes.TEXTS, 1, CHARACTER).named("$json_object_keys")),
  JSONB_OBJECT_KEYS(
      Subtype.NONE, scalar(FunctionTypes.TEXTS, 1, CHARACTER).named("$jsonb_object_keys")),
  JSON_EACH_VALUES(
      Subtype.JSON, scalar(FunctionTypes.TEXTS, 1, CHARACTER).named("$json_each_values")),
  JSONB_EACH_VALUES(
      Subtype.JSONB, scalar(FunctionTypes.TEXTS, 1, CHARACTER).named("$jsonb_each_values")),
  JSON_EACH_VALUES_TEXT(
      Subtype.NONE, scalar(FunctionTypes.TEXTS, 1, CHARACTER).named("$json_each_values_text")),
  JSONB_EACH_VALUES_TEXT(
      Subtype.NONE, scalar(FunctionTypes.TEXTS, 1, CHARACTER).named("$jsonb_each_values_text")),

  TO_JSON(Subtype.JSON, text(1, 1).alias("ROW_TO_JSON", "ARRAY_TO_JSON")),
  TO_JSONB(Subtype.JSONB, text(1, 1)),
  /** An array whose elements are JSON, as a JSON array. */
  LIST(Subtype.JSON, text(1, 1).named("$json_list")),
  /** Of whether an outer join may have left the row out, and then its names and values. */
  ROW(Subtype.JSON, text(1, Integer.MAX_VALUE).named("$json_row")),
  JSON_BUILD_OBJECT(Subtype.JSON, text(0, Integer.MAX_VALUE)),
  JSONB_BUILD_OBJECT(Subtype.JSONB, text(0, Integer.MAX_VALUE)),
  JSON_BUILD_ARRAY(Subtype.JSON, text(0, Integer.MAX_VALUE)),
  JSONB_BUILD_ARRAY(Subtype.JSONB, text(0, Integer.MAX_VALUE)),

  // Each aggregate becomes a function of array_agg.
  JSON_AGG(Subtype.JSON, text(1, 2)),
  JSONB_AGG(Subtype.JSONB, text(1, 2)),
  JSON_OBJECT_AGG(Subtype.JSON, text(1, 1)),
  JSONB_OBJECT_AGG(Subtype.JSONB, text(1, 1)),

  JSONB_CONTAINS(Subtype.NONE, scalar(ColumnType.BOOLEAN, 2, CHARACTER, CHARACTER)),
  JSONB_EXISTS(Subtype.NONE, scalar(ColumnType.BOOLEAN, 2, CHARACTER, CHARACTER).alias("?")),
  JSONB_EXISTS_ANY(Subtype.NONE, scalar(ColumnType.BOOLEAN, operands(2, 2)).alias("?|")),
  JSONB_EXISTS_ALL(Subtype.NONE, scalar(ColumnType.BOOLEAN, operands(2, 2)).alias("?&")),
  /** {@code a || b}. */
  JSONB_CONCAT(Subtype.JSONB, scalar(ColumnType.TEXT, 2, CHARACTER, CHARACTER)),
  /** {@code a - b}, of a key, an array of keys or an index. */
  JSONB_DELETE(Subtype.JSONB, text(2, 2)),
  JSONB_DELETE_PATH(Subtype.JSONB, text(2, 2).alias("#-")),
  JSONB_SET(Subtype.JSONB, text(3, 4)),
  JSONB_INSERT(Subtype.JSONB, text(3, 4)),
  JSON_STRIP_NULLS(Subtype.JSON, scalar(ColumnType.TEXT, 1, CHARACTER)),
  JSONB_STRIP_NULLS(Subtype.JSONB, scalar(ColumnType.TEXT, 1, CHARACTER)),
  JSONB_PRETTY(Subtype.NONE, scalar(ColumnType.TEXT, 1, CHARACTER));

  private final Subtype result;
  private final Declaration declaration;

  JsonFunction(Subtype result, Declaration declaration) {
    this.result = result;
    this.declaration = declaration;
  }

  /** What its result or that one's elements hold. A part of a json is json, whatever this says. */
  public Subtype result() {
    return result;
  }

  @Override
  public Declaration declaration() {
    return declaration;
  }

  private static Declaration text(int fewest, int most) {
    return scalar(ColumnType.TEXT, operands(fewest, most));
  }
}
