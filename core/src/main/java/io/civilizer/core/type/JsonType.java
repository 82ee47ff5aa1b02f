package io.civilizer.core.type;

/**
 * What a text holds. JSON is text in every plan and store, and this type only decides which
 * function a query means: {@code to_json} quotes plain text, and leaves JSON as it is.
 */
public enum JsonType {
  NONE,
  /** It keeps its spaces, the order of its keys, and any key that is repeated. */
  JSON,
  JSONB,
  /** No JSON, but a bigint that PostgreSQL's clients expect as an oid. It is traced alike. */
  OID
}
