/** The SQL of the table screen: pages of rows with their keys, their marks, and their repairs. */
/** @import { Cell, Column } from "app/base/facts.js" */
/** @import { Sql, Table } from "app/base/sql.js" */
import { as, rowsOf, run } from "app/base/data.js";
import { idOf, joined, name, sql } from "app/base/sql.js";

/**
 * @typedef {{ table: Table, where: Sql | null, order: { column: string, isDescending: boolean } | null, onlySuspects: boolean }} Selection
 * @typedef {{ columns: Column[], rows: Cell[][], keys: (string | null)[], warnings: string[] }} Page
 */
/**
 * A suspect cell has no `madeBy`, and its `oldValue` is the value in doubt.
 * @typedef {object} Mark
 * @property {string} key
 * @property {string} column
 * @property {string} cellId
 * @property {"suspect" | "repaired"} kind
 * @property {number} cleanliness
 * @property {string} reason
 * @property {Cell} suggestion
 * @property {boolean} hasSuggestion
 * @property {number | null} confidence
 * @property {Cell} oldValue
 * @property {string} madeBy
 */

/** `keyed_rows` starts with `row_key`, `row_hash` and `file_row`, whatever it must call them. */
const ADDED_COLUMNS = 3;
const VIEWS = "workspace";
const MOST_MARKS = 100_000;

/**
 * All the selected rows, in the table's own columns.
 * @param {Selection} selection
 */
export function rowsQuery(selection) {
  return sql`SELECT * FROM ${selected(selection)}${sorting(selection)}`;
}

/** @param {Selection} selection */
export function countQuery(selection) {
  return sql`SELECT count(*) AS row_count FROM ${selected(selection)}`;
}

/**
 * @param {Selection} selection
 * @param {number} offset
 * @param {number} limit
 */
export function pageQuery(selection, offset, limit) {
  const { table, onlySuspects } = selection;
  const only = onlySuspects ? sql`, only_suspects => TRUE` : sql``;
  const rows = sql`keyed_rows(TABLE ${name(table.schema, table.table)}${only})`;
  return sql`SELECT * FROM ${rows}${filter(selection)}${sorting(selection)}
    LIMIT ${limit}${offset > 0 ? sql` OFFSET ${offset}` : sql``}`;
}

/** @param {Selection} selection */
function selected(selection) {
  const table = name(selection.table.schema, selection.table.table);
  return sql`${selection.onlySuspects ? sql`suspect_rows(TABLE ${table})` : table}${filter(selection)}`;
}

/** @param {Selection} selection */
function filter({ where }) {
  return where ? sql`\nWHERE ${where}` : sql``;
}

/** @param {Selection} selection */
function sorting({ order }) {
  return order
    ? sql`\nORDER BY ${name(order.column)}${order.isDescending ? sql` DESC NULLS LAST` : sql``}`
    : sql``;
}

/**
 * A key stays the same while its row does in the source, and is null if the row cannot be repaired.
 * Rows that are equal in every column share one.
 * @param {Selection} selection
 * @param {number} offset
 * @param {number} limit
 * @param {AbortSignal} [signal]
 * @returns {Promise<Page>}
 */
export async function loadPage(selection, offset, limit, signal) {
  const { columns, rows, warnings, isCut } = await run(pageQuery(selection, offset, limit), {
    signal,
    limit,
  });
  // An answer holds only so many characters, and a short page would pass for the last one.
  const rest =
    isCut && rows.length > 0 && rows.length < limit
      ? await loadPage(selection, offset + rows.length, limit - rows.length, signal)
      : { rows: [], keys: [] };
  const keys = rows.map(([rowKey, hash]) =>
    rowKey && selection.table.schema !== VIEWS ? `${hash} ${rowKey}` : null,
  );
  return {
    columns: columns.slice(ADDED_COLUMNS),
    rows: [...rows.map((row) => row.slice(ADDED_COLUMNS)), ...rest.rows],
    keys: [...keys, ...rest.keys],
    warnings,
  };
}

/** @param {string} key */
function partsOf(key) {
  const space = key.indexOf(" ");
  return { hash: key.slice(0, space), rowKey: key.slice(space + 1) };
}

/**
 * The cells that a row holds now, or null if it has changed in its source.
 * @param {Table} table
 * @param {string} key
 * @param {number} columnCount
 * @param {AbortSignal} [signal]
 */
export async function loadRow(table, key, columnCount, signal) {
  const { rowKey, hash } = partsOf(key);
  const names = Array.from({ length: ADDED_COLUMNS + columnCount }, (_, at) => name(`c${at}`));
  const { rows } = await run(
    sql`SELECT * FROM keyed_rows(TABLE ${name(table.schema, table.table)}) AS t(${joined(names)})
      WHERE c0 = ${rowKey} AND c1 = ${hash} LIMIT 1`,
    { signal },
  );
  return rows[0]?.slice(ADDED_COLUMNS) ?? null;
}

/**
 * The suspect and the repaired cells of those rows, with at most one mark for a cell.
 * @param {Table} table
 * @param {(string | null)[]} keys
 * @param {AbortSignal} [signal]
 * @returns {Promise<Mark[]>}
 */
export async function loadMarks(table, keys, signal) {
  const byRowKey = new Map(keys.flatMap((key) => (key ? [[partsOf(key).rowKey, key]] : [])));
  if (byRowKey.size === 0) {
    return [];
  }
  const query = marksQuery(table, sql`row_key IN (${joined([...byRowKey.keys()])})`);
  const rows = rowsOf(await run(query, { signal, limit: MOST_MARKS }), {
    row_key: as.text,
    column_name: as.text,
    cell_id: as.text,
    action_id: as.numberOrNull,
    cleanliness: as.number,
    reason: as.text,
    suggestion: as.cell,
    confidence: as.numberOrNull,
    old_value: as.cell,
    made_by: as.text,
  });
  const latest = new Map(rows.map((row) => [row.cell_id, row]));
  return [...latest.values()].map((row) => ({
    key: byRowKey.get(row.row_key) ?? "",
    column: row.column_name,
    cellId: row.cell_id,
    kind: row.action_id === null ? "suspect" : "repaired",
    cleanliness: row.cleanliness,
    reason: row.reason,
    suggestion: row.suggestion,
    hasSuggestion: row.confidence !== null,
    confidence: row.confidence,
    oldValue: row.old_value,
    madeBy: row.made_by,
  }));
}

/**
 * The table's suspect cells and then its repairs, oldest first.
 * @param {Table} table
 * @param {Sql} rows a condition on `row_key`
 */
export function marksQuery(table, rows = sql`TRUE`) {
  return sql`SELECT row_key, column_name, cell_id, NULL AS action_id, cleanliness, reason, suggestion, confidence, current_value AS old_value, NULL AS made_by
    FROM errors(${idOf(table)}) WHERE ${rows}
    UNION ALL
    SELECT row_key, column_name, cell_id, action_id, 1, NULL, NULL, NULL, old_value, made_by
    FROM repaired_cells(${idOf(table)}) WHERE ${rows}
    ORDER BY action_id NULLS FIRST`;
}

/**
 * It fails with SQLSTATE 40001 if the cell no longer holds `seen`, or its row is another one now.
 * @param {Table} table
 * @param {string} key
 * @param {string} column
 * @param {Cell} seen
 * @param {Cell} value
 */
export function repairStatement(table, key, column, seen, value) {
  const { rowKey, hash } = partsOf(key);
  return sql`CALL repair_at(${idOf(table, column)}, ${rowKey}, ${value}, expected => ${seen}, row_hash => ${hash})`;
}

/**
 * It fails as {@link repairStatement} does.
 * @param {Table} table
 * @param {string} key
 * @param {string} column
 * @param {Cell} seen
 */
export function approveStatement(table, key, column, seen) {
  const { rowKey, hash } = partsOf(key);
  return sql`CALL approve_at(${idOf(table, column)}, ${rowKey}, expected => ${seen}, row_hash => ${hash})`;
}
