/** The queries that both the workbench and the report can answer, and the list of tables. */
/** @import { Table } from "app/base/sql.js" */
import { as, ReportedSql, useRows } from "app/base/data.js";
import { name, sql } from "app/base/sql.js";

/** The columns that name a link's two sides. */
export const ENDS = {
  from_schema: as.text,
  from_table: as.text,
  from_columns: as.text,
  to_schema: as.text,
  to_table: as.text,
  to_columns: as.text,
};

export const FOREIGN_KEYS = sql`SELECT * FROM linkage.foreign_keys`;

/** The foreign keys and the copies. */
export const EDGES = new ReportedSql(
  sql`SELECT * FROM linkage.edges WHERE relation IN ('foreign_key', 'subsumption')`,
  "edges",
);

/**
 * A table of `linkage`, or its rows on one table.
 * @param {"sources" | "tables" | "columns" | "keys" | "histograms" | "frequent_values"} part
 * @param {Table} [table]
 */
export function linkage(part, table) {
  const all = sql`SELECT * FROM ${name("linkage", part)}`;
  return new ReportedSql(
    table ? sql`${all} WHERE schema_name = ${table.schema} AND table_name = ${table.table}` : all,
    part,
    table,
  );
}

/** Every table and view of the user's, indexed or not. The report has the indexed ones. */
export function useAllTables() {
  return useRows(
    new ReportedSql(
      sql`SELECT table_schema AS "schema", table_name AS "table", table_type = 'BASE TABLE' AS is_stored
      FROM information_schema.tables
      WHERE table_schema NOT IN ('linkage', 'information_schema') ORDER BY 1, 2`,
      "names",
    ),
    { schema: as.text, table: as.text, is_stored: as.flag },
  );
}
