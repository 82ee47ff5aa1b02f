/** What the address asks for, and its SQL. */
/** @import { Column } from "app/base/facts.js" */
import { hrefWith } from "app/base/route.js";
import { joined, name, sql } from "app/base/sql.js";

export const TOTALS = [
  { id: "sum", title: "Sum", call: sql`sum`, needsNumbers: true },
  { id: "avg", title: "Average", call: sql`avg`, needsNumbers: true },
  { id: "count", title: "Count", call: sql`count`, needsNumbers: false },
];

/**
 * The address has a `column` for each attribute of `compose`, and a `sum`, `avg` or `count` for each that is totalled.
 * @param {URLSearchParams} choices
 */
export function readRequest(choices) {
  const columns = [...new Set(choices.getAll("column"))];
  return {
    columns,
    totals: columns.map((column) => TOTALS.find(({ id }) => choices.getAll(id).includes(column))),
    keep: choices.get("keep"),
    path: choices.get("path"),
  };
}

/** @typedef {ReturnType<typeof readRequest>} Request */

/**
 * @param {Request} request
 * @param {(column: string, total: string | undefined) => string | undefined} totalOf
 */
function totalChoices({ columns, totals }, totalOf) {
  return Object.fromEntries(
    TOTALS.map(({ id }) => [
      id,
      columns.filter((column, at) => totalOf(column, totals[at]?.id) === id),
    ]),
  );
}

/**
 * The address for other columns. They may need other tables, so the path is chosen anew, and
 * a table is no longer kept once a column goes.
 * @param {Request} request
 * @param {string[]} columns
 */
export function withColumns(request, columns) {
  return hrefWith({
    column: columns,
    path: null,
    keep: columns.length < request.columns.length ? null : request.keep,
    ...totalChoices(request, (column, total) => (columns.includes(column) ? total : undefined)),
  });
}

/**
 * @param {Request} request
 * @param {string} changed
 * @param {string} total an id of {@link TOTALS}, or empty for none
 */
export function withTotal(request, changed, total) {
  return hrefWith(totalChoices(request, (column, old) => (column === changed ? total : old)));
}

/**
 * The arguments that `compose` and `join_paths` share.
 * @param {Request} request
 */
export function composed({ columns, keep }) {
  return joined([columns.join(", "), ...(keep === null ? [] : [sql`keep => ${keep}`])]);
}

/**
 * The joined rows, and the result: those rows, or their totals, grouped by the other columns.
 * @param {Request} request
 * @param {string} pathId
 * @param {Column[]} columns as `compose` names them
 */
export function queriesOf(request, pathId, columns) {
  const source = sql`compose(${composed(request)}, path_id => ${pathId})`;
  const rows = sql`SELECT * FROM ${source}`;
  const first = request.totals.findIndex(Boolean);
  if (first < 0) {
    return { rows, result: rows };
  }
  const selected = columns.map((column, at) => {
    const total = request.totals[at];
    return total
      ? sql`${total.call}(${name(column.name)}) AS ${name(`${total.id}_${column.name}`)}`
      : name(column.name);
  });
  const groups = columns.filter((_, at) => !request.totals[at]).map((column) => name(column.name));
  const grouping =
    groups.length === 0
      ? sql``
      : sql`
    GROUP BY ${joined(groups)} ORDER BY ${first + 1} DESC NULLS LAST`;
  return {
    rows,
    result: sql`SELECT ${joined(selected)}
    FROM ${source}${grouping}`,
  };
}
