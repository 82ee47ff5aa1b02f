/** The rows of other tables that a row refers to. */
/** @import { Cell, Column } from "app/base/facts.js" */
/** @import { Table } from "app/base/sql.js" */
import { as, useRows } from "app/base/data.js";
import { isNumeric } from "app/base/format.js";
import { hrefOf } from "app/base/route.js";
import { namesIn, sql } from "app/base/sql.js";
import { pickText } from "app/table/filters.js";
import { useMemo } from "preact/hooks";

/** @typedef {{ label: string, href: string }} Reference */

/**
 * Gives the function that lists a cell's references, the surest first.
 * @param {Table} table
 * @param {Column[]} columns
 */
export function useReferences(table, columns) {
  const { value: rows } = useRows(
    sql`SELECT from_columns, to_schema, to_table, to_columns, value_matches
      FROM linkage.foreign_keys
      WHERE from_schema = ${table.schema} AND from_table = ${table.table} ORDER BY weight DESC`,
    {
      from_columns: as.text,
      to_schema: as.text,
      to_table: as.text,
      to_columns: as.text,
      value_matches: as.text,
    },
  );
  const keys = useMemo(
    () =>
      (rows ?? []).map((row) => ({
        target: { schema: row.to_schema, table: row.to_table },
        pairs: namesIn(row.from_columns).map((from, at) => ({
          from: columns.findIndex(({ name }) => name === from),
          column: namesIn(row.to_columns)[at] ?? "",
          match: namesIn(row.value_matches)[at],
        })),
      })),
    [rows, columns],
  );
  /**
   * @param {Cell[]} cells
   * @param {number} at
   * @returns {Reference[]}
   */
  return (cells, at) =>
    keys
      .filter(({ pairs }) => pairs.some(({ from }) => from === at))
      .filter(({ pairs }) => pairs.every(({ from }) => typeof cells[from] === "string"))
      .map(({ target, pairs }) => ({
        label: `${target.schema}.${target.table}`,
        href: hrefOf("table", target, {
          is: pairs.map(({ from, column, match }) => {
            const text = cells[from] ?? "";
            // The target may be of whole numbers, and 7.0 is not written as one.
            const value = isNumeric(columns[from]?.type ?? "") ? text.replace(/\.0+$/, "") : text;
            return pickText({ column, value, match });
          }),
        }),
      }));
}
