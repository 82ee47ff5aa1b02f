/** The cells that a review asks about, each with its row. */
/** @import { Row } from "app/base/data.js" */
/** @import { Cell } from "app/base/facts.js" */
/** @import { Sql } from "app/base/sql.js" */
import { as, MOST_ROWS, run } from "app/base/data.js";
import { idOf, joined, name, sql, tableOf } from "app/base/sql.js";
import { loadPage, pageQuery } from "app/table/rows.js";

export const STEP = {
  step: as.number,
  cell_id: as.text,
  schema_name: as.text,
  table_name: as.text,
  column_name: as.text,
  row_key: as.text,
  file_row: as.numberOrNull,
  current_value: as.cell,
  suggestion: as.cell,
  confidence: as.numberOrNull,
  reason: as.text,
};

/** @typedef {Row<typeof STEP>} Step */
/** @typedef {Step & { row: [column: string, cell: Cell][] | null, rowQuery: Sql }} Question */

/**
 * @param {Sql} query
 * @param {number} budget
 */
export function planQuery(query, budget) {
  return sql`SELECT * FROM cleaning_plan(${query.text}, budget => ${budget}) ORDER BY step`;
}

/** @param {Sql} query */
export function cleanlinessQuery(query) {
  return sql`SELECT cleanliness FROM cleanliness(${query.text}) WHERE result_column IS NULL`;
}

/**
 * Reads each table once. A row that has left its source is null.
 * @param {Step[]} steps
 * @param {AbortSignal} signal
 * @returns {Promise<Question[]>}
 */
export async function withRows(steps, signal) {
  /** @type {Question[]} */
  const questions = [];
  for (const table of new Map(steps.map((step) => [idOf(tableOf(step)), tableOf(step)])).values()) {
    const own = steps.filter((step) => idOf(tableOf(step)) === idOf(table));
    const all = { table, where: null, order: null, onlySuspects: false };
    // The key has another name in a table that has a row_key of its own.
    const { columns } = await run(pageQuery(all, 0, 0), { signal });
    const keys = joined([...new Set(own.map((step) => step.row_key))]);
    const selection = { ...all, where: sql`${name(columns[0]?.name ?? "")} IN (${keys})` };
    // Rows that are equal in every column share a key.
    const page = await loadPage(selection, 0, MOST_ROWS, signal);
    for (const step of own) {
      const cells = page.rows[page.keys.findIndex((key) => key?.endsWith(` ${step.row_key}`))];
      questions.push({
        ...step,
        row: cells ? page.columns.map((column, at) => [column.name, cells[at] ?? null]) : null,
        rowQuery: pageQuery(selection, 0, MOST_ROWS),
      });
    }
  }
  return questions.sort((left, right) => left.step - right.step);
}
