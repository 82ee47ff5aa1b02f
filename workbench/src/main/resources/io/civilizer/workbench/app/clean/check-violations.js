/** @import { Table } from "app/base/sql.js" */
/** @import { CheckResult } from "app/clean/checks.js" */
import { count, number } from "app/base/format.js";
import { a, div, p, span } from "app/base/html.js";
import { list } from "app/base/list.js";
import { hrefOf, hrefWith } from "app/base/route.js";
import { panel, value } from "app/base/widgets.js";

export const FIRST_EXAMPLES = 5;
export const MOST_EXAMPLES = 500;

/** @typedef {string | boolean | null | ExampleCell[]} ExampleCell */

/**
 * @param {Table} table
 * @param {string} label
 * @param {CheckResult | undefined} result
 * @param {number} asked how many examples were asked for
 */
export function violatingRows(table, label, result, asked) {
  const rows = read(result?.examples ?? "[]").map((cells, place) => ({ cells, place }));
  const violations = result?.violations ?? 0;
  return panel(
    { title: "Violating rows", tools: span({ class: "checks-label muted", title: label }, label) },
    rows.length === 0
      ? p({ class: "padded muted" }, result?.detail ?? "The check has no result yet.")
      : list(rows, (row) => row.place, [
          ...Object.keys(rows[0]?.cells ?? {}).map((column) => ({
            title: column,
            show: (/** @type {(typeof rows)[number]} */ row) => value(textOf(row.cells[column])),
          })),
          { title: "", kind: "actions", show: (row) => linkTo(table, row.cells) },
        ]),
    rows.length > 0 &&
      rows.length < violations &&
      div(
        { class: "checks-more row" },
        span({ class: "muted" }, `${number(rows.length)} of ${count(violations, "row")}`),
        asked < MOST_EXAMPLES &&
          a(
            { href: hrefWith({ examples: `${Math.min(asked * 10, MOST_EXAMPLES)}` }) },
            "Show more",
          ),
      ),
  );
}

/**
 * Numbers are read as their texts, since a script's numbers lose digits.
 * @param {string} json
 * @returns {Record<string, ExampleCell>[]}
 */
function read(json) {
  return JSON.parse(
    json.replace(/"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g, (token, digits) =>
      digits ? `"${token}"` : token,
    ),
  );
}

/**
 * @param {ExampleCell | undefined} cell
 * @returns {string | null}
 */
function textOf(cell = null) {
  if (Array.isArray(cell)) {
    return `[${cell.map((item) => textOf(item) ?? "NULL").join(", ")}]`;
  }
  return cell === null ? null : String(cell);
}

/**
 * @param {Table} table
 * @param {Record<string, ExampleCell>} cells
 */
function linkTo(table, cells) {
  const is = Object.entries(cells)
    .filter(([, cell]) => !Array.isArray(cell))
    .map(([column, cell]) => JSON.stringify([column, textOf(cell)]));
  return a({ href: hrefOf("table", table, { is }) }, "Open");
}
