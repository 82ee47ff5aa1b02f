package io.civilizer.planner.parse;

/** {@code CREATE VIEW} or {@code DROP VIEW}. A definition is kept as it was typed. */
public sealed interface ViewStatement {
  /** The name, without its schema. */
  String name();

  /** {@code CREATE [OR REPLACE] VIEW name AS query}. */
  record Create(String name, boolean replaces, String query) implements ViewStatement {}

  /** {@code DROP VIEW [IF EXISTS] name [CASCADE]}. */
  record Drop(String name, boolean ifExists, boolean cascades) implements ViewStatement {}
}
