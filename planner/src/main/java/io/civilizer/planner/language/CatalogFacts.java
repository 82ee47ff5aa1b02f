package io.civilizer.planner.language;

import io.civilizer.core.error.CivilizerException;
import java.util.Map;

/**
 * What PostgreSQL's information functions know: the catalog as this statement's user sees it, and
 * the session. It enters a plan as constants, so an engine holds nothing of any user.
 */
public interface CatalogFacts {
  CatalogFacts NONE =
      new CatalogFacts() {
        @Override
        public Map<String, String> about(Topic topic) {
          return Map.of();
        }

        @Override
        public String set(String setting, String value, boolean isLocal) {
          throw CivilizerException.unsupported("set_config without a session");
        }
      };

  /** A list of facts. An oid is in decimal digits, and the parts of a key are joined by dots. */
  enum Topic {
    /** The keys are user, database, schema, schemas (an array's text), version and pid. */
    SESSION,
    /** By the setting's name in small letters. */
    SETTING,
    /** The oid for each way to write the name. */
    REGCLASS_OID,
    REGTYPE_OID,
    REGPROC_OID,
    REGNAMESPACE_OID,
    REGROLE_OID,
    /** By oid, the shortest name that finds the object. */
    REGCLASS_NAME,
    REGTYPE_NAME,
    REGPROC_NAME,
    REGNAMESPACE_NAME,
    REGROLE_NAME,
    /** By a relation's oid, whether its bare name finds it. */
    VISIBLE,
    CONSTRAINT_DEFINITION,
    /** By oid and the column's number, which is 0 for the whole. */
    INDEX_DEFINITION,
    VIEW_DEFINITION,
    FUNCTION_ARGUMENTS,
    FUNCTION_RESULT,
    OBJECT_DESCRIPTION,
    /** By the relation's oid and the column's number. */
    COLUMN_DESCRIPTION
  }

  /** Asked only when a statement that needs the topic is planned. */
  Map<String, String> about(Topic topic);

  /**
   * Changes a setting for the rest of the transaction or the session, and returns its value as it
   * is shown.
   */
  String set(String setting, String value, boolean isLocal);
}
