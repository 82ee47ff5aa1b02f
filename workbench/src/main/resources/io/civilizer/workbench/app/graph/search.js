/** Finds names in the browser as one types, and values in the index after a pause. */
/** @import { Table } from "app/base/sql.js" */
/** @import { Graph } from "app/graph/model.js" */

import { d3 } from "app/base/d3.js";
import { as, ReportedSql, useRows } from "app/base/data.js";
import { isReport } from "app/base/facts.js";
import { linkage } from "app/base/linkage.js";
import { sql } from "app/base/sql.js";
import { folded, wordsOf } from "app/graph/matching.js";
import { EVERY_ROW, TABLE_NAME, tableOf } from "app/graph/model.js";
import { useEffect, useMemo, useState } from "preact/hooks";

/**
 * @typedef {Table & { id: string, column: string }} ColumnHit
 * @typedef {ReturnType<typeof useSearch>} Search
 */

const PAUSE_MILLIS = 180;
const PAGE = 50;
const COLUMN = { ...TABLE_NAME, column_name: as.text };
const HIT = { ...COLUMN, evidence: as.text };

/**
 * @param {Graph | undefined} graph
 * @param {string} typed
 */
export function useSearch(graph, typed) {
  const words = useMemo(() => wordsOf(typed), [typed]);
  const [asked, setAsked] = useState({ typed, top: PAGE });
  useEffect(() => {
    const timer = setTimeout(() => setAsked({ typed, top: PAGE }), PAUSE_MILLIS);
    return () => clearTimeout(timer);
  }, [typed]);
  const { names, tables, columns } = useNames(graph, words);
  const frequent = useFrequentValues(words);

  const isAsking = !isReport && words.length > 0 && asked.typed === typed;
  /** @param {string} place */
  const search = (place) =>
    sql`SELECT * FROM search(${typed}, top => ${asked.top}, look_in => ${place})`;
  const values = useRows(isAsking ? search("values") : null, HIT, { ...EVERY_ROW, keep: true });
  // The index forgives typos and plurals, which the browser does not.
  const isUnnamed = names.value !== undefined && tables.length + columns.length === 0;
  const similar = useRows(isAsking && isUnnamed ? search("names") : null, HIT, EVERY_ROW);
  const [inValues = [], inNames = []] = useMemo(
    () =>
      [values, similar].map((hits) =>
        (hits.value ?? []).map((row) => ({
          ...tableOf(row),
          column: row.column_name,
          evidence: row.evidence,
        })),
      ),
    [values.value, similar.value],
  );
  const matches = useMemo(
    () =>
      words.length === 0
        ? null
        : new Set([tables, columns, frequent, inValues, inNames].flat().map((hit) => hit.id)),
    [tables, columns, frequent, inValues, inNames],
  );
  const loads = [names, values, similar];
  return {
    words,
    tables,
    columns,
    frequent,
    inValues,
    inNames,
    matches,
    isBusy: loads.some((load) => load.isLoading) || (!isReport && asked.typed !== typed),
    failure: loads.find((load) => load.error),
    warnings: [
      ...new Set(loads.flatMap((load) => load.warnings)),
      ...(names.isCut ? ["There are too many columns to search all their names here."] : []),
    ],
    more:
      Math.max(inValues.length, inNames.length) >= asked.top
        ? () => setAsked({ typed, top: asked.top * 4 })
        : null,
  };
}

/**
 * A column matches if its own name has one of the words, and its table's has the others.
 * @param {Graph | undefined} graph
 * @param {string[]} words
 */
function useNames(graph, words) {
  const names = useRows(
    graph
      ? new ReportedSql(
          sql`SELECT schema_name, table_name, column_name FROM linkage.columns`,
          "columns",
        )
      : null,
    COLUMN,
    EVERY_ROW,
  );
  const known = useMemo(
    () =>
      (names.value ?? []).map((row) => ({
        hit: { ...tableOf(row), column: row.column_name },
        own: folded(row.column_name),
        whole: folded(`${row.schema_name} ${row.table_name} ${row.column_name}`),
      })),
    [names.value],
  );
  const found = useMemo(() => {
    const hasAll = (/** @type {string} */ text) =>
      words.length > 0 && words.every((word) => text.includes(word));
    const tables = [...(graph?.nodes.values() ?? [])].filter((node) =>
      hasAll(folded(`${node.schema} ${node.table}`)),
    );
    const columns = known
      .filter(({ own, whole }) => hasAll(whole) && words.some((word) => own.includes(word)))
      .map(({ hit }) => hit);
    // The shorter a name, the more of it has matched.
    return {
      tables: d3.sort(tables, (node) => node.table.length),
      columns: d3.sort(columns, (hit) => hit.column.length),
    };
  }, [graph, known, words]);
  return { names, ...found };
}

/**
 * The only values that a report holds.
 * @param {string[]} words
 */
function useFrequentValues(words) {
  const { value: rows } = useRows(isReport ? linkage("frequent_values") : null, {
    ...COLUMN,
    cell_value: as.text,
    row_count: as.number,
  });
  const known = useMemo(
    () => (rows ?? []).map((row) => ({ row, plain: folded(row.cell_value) })),
    [rows],
  );
  return useMemo(
    () =>
      known
        .filter(({ plain }) => words.length > 0 && words.every((word) => plain.includes(word)))
        .map(({ row }) => ({
          ...tableOf(row),
          column: row.column_name,
          cell: row.cell_value,
          rows: row.row_count,
        }))
        .sort((a, b) => b.rows - a.rows),
    [known, words],
  );
}
