package io.civilizer.core.type;

/**
 * What a value is, beyond its type. JSON is text in every plan and store, and this only decides
 * which function a query means ({@code to_json} quotes plain text, and leaves JSON as it is), and
 * which type PostgreSQL's clients are told.
 */
public enum Subtype {
  NONE,
  /** It keeps its spaces, the order of its keys, and any key that is repeated. */
  JSON,
  JSONB,
  /** A bigint that PostgreSQL's clients expect as an oid. */
  OID
}
