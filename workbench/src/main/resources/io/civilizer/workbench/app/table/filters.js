/** The filters and the order of a table's rows: in the address, and as SQL. */
/** @import { Cell, Column } from "app/base/facts.js" */
/** @import { Choices } from "app/base/route.js" */
/** @import { Sql, Table } from "app/base/sql.js" */
/** @import { Selection } from "app/table/rows.js" */
import { go, hrefWith } from "app/base/route.js";
import { joined, name, sql } from "app/base/sql.js";

/**
 * @typedef {{ column: string, value: Cell, match?: string }} Pick a value that a column must hold
 * @typedef {{ column: string, low: Cell, high: Cell }} Bounds both are included
 *
 * @typedef {object} Filters
 * @property {Pick[]} picks
 * @property {Bounds[]} ranges
 * @property {string} search
 * @property {boolean} onlySuspects
 * @property {Selection["order"]} order
 * @property {string[]} facets the columns whose facets are open
 */

/**
 * What is compared in the place of a value, if it is not the value itself. All but `text`, which
 * is for arrays, are the `value_matches` of a foreign key.
 * @type {Map<string | undefined, (operand: Sql) => Sql>}
 */
const MATCHES = new Map([
  ["text", (text) => text],
  ["loose", (text) => sql`match_key(${text})`],
  ["country", (text) => sql`coalesce(country_code(${text}), match_key(${text}))`],
  ["us_state", (text) => sql`coalesce(us_state_code(${text}), match_key(${text}))`],
]);

/**
 * The entries of a choice that are a column's name and some cells. Others are left out.
 * @param {string[]} texts
 */
function entries(texts) {
  return texts.flatMap((text) => {
    try {
      const [column, ...rest] = JSON.parse(text);
      /** @type {Cell[]} */
      const cells = rest.map((/** @type {unknown} */ cell) => (cell === null ? null : `${cell}`));
      return typeof column === "string" && cells.length > 0 ? [{ column, cells }] : [];
    } catch {
      return [];
    }
  });
}

/**
 * @param {URLSearchParams} choices
 * @returns {Filters}
 */
export function filtersOf(choices) {
  const sorted = choices.get("sort");
  return {
    picks: entries(choices.getAll("is")).map(({ column, cells: [value = null, match] }) => ({
      column,
      value,
      match: match ?? undefined,
    })),
    ranges: entries(choices.getAll("range"))
      .map(({ column, cells: [low = null, high = null] }) => ({ column, low, high }))
      .filter(({ low, high }) => low !== null || high !== null),
    search: choices.get("q") ?? "",
    onlySuspects: choices.get("suspects") === "1",
    order: sorted === null ? null : { column: sorted, isDescending: choices.get("desc") === "1" },
    facets: [...new Set(choices.getAll("facet"))],
  };
}

/**
 * An array is not written in a statement as it is shown, so it is compared by its text.
 * @param {Column} column
 * @param {Cell} value
 * @returns {Pick}
 */
export function pickOf(column, value) {
  return { column: column.name, value, match: column.type.endsWith(" ARRAY") ? "text" : undefined };
}

/** @param {Pick} pick */
export function pickText({ column, value, match }) {
  return JSON.stringify(MATCHES.has(match) ? [column, value, match] : [column, value]);
}

/**
 * Shows the first rows under these filters, with the others as they are.
 * @param {Partial<Filters>} changes
 * @param {{ replace?: boolean }} options
 */
export function filter({ picks, ranges, search, onlySuspects, order, facets }, options = {}) {
  /** @type {Choices} */
  const choices = {
    ...(picks && { is: picks.map(pickText) }),
    ...(ranges && {
      range: ranges.map(({ column, low, high }) => JSON.stringify([column, low, high])),
    }),
    ...(search !== undefined && { q: search || null }),
    ...(onlySuspects !== undefined && { suspects: onlySuspects ? "1" : null }),
    ...(order !== undefined && { sort: order?.column, desc: order?.isDescending ? "1" : null }),
  };
  const place = Object.keys(choices).length > 0 && { row: null, top: null };
  go(hrefWith({ ...choices, ...place, ...(facets && { facet: facets }) }), options);
}

export function clearFilters() {
  filter({ picks: [], ranges: [], search: "", onlySuspects: false });
}

/** @param {Filters} filters */
export function isFiltered({ picks, ranges, search, onlySuspects }) {
  return picks.length > 0 || ranges.length > 0 || search !== "" || onlySuspects;
}

/**
 * Ascending, then descending, then in the table's own order.
 * @param {Filters} filters
 * @param {string} column
 */
export function sortBy({ order }, column) {
  const isSorted = order?.column === column;
  filter({ order: isSorted && order.isDescending ? null : { column, isDescending: isSorted } });
}

/** @param {string} column */
export function asText(column) {
  return sql`CAST(${name(column)} AS VARCHAR)`;
}

/**
 * Whether the column's value holds the text, in any letter case.
 * @param {Column} column
 * @param {string} text
 */
export function holds(column, text) {
  const operand = column.type === "VARCHAR" ? name(column.name) : asText(column.name);
  return sql`${operand} ILIKE ${`%${text.replace(/[\\%_]/g, "\\$&")}%`}`;
}

/**
 * A constant stays a text, which takes its column's type. So no type need be known here.
 * @param {Pick} pick
 */
function equals({ column, value, match }) {
  const compared = MATCHES.get(match);
  if (value === null) {
    return sql`${name(column)} IS NULL`;
  }
  return compared
    ? sql`${compared(asText(column))} = ${compared(sql`${value}`)}`
    : sql`${name(column)} = ${value}`;
}

/** @param {Sql[]} conditions */
function anyOf(conditions) {
  return conditions.length === 1 ? joined(conditions) : sql`(${joined(conditions, " OR ")})`;
}

/** @param {Pick[]} picks of one column */
export function isAmong(picks) {
  return anyOf(picks.map(equals));
}

/**
 * @param {Table} table
 * @param {Filters} filters
 * @param {Column[]} columns those that the search looks in
 * @param {Sql[]} more conditions besides
 * @returns {Selection}
 */
export function selectionOf(table, filters, columns, more = []) {
  const { picks, ranges, search, order, onlySuspects } = filters;
  const conditions = [
    ...[...new Set(picks.map((pick) => pick.column))].map((column) =>
      isAmong(picks.filter((pick) => pick.column === column)),
    ),
    ...ranges.flatMap(({ column, low, high }) => [
      ...(low === null ? [] : [sql`${name(column)} >= ${low}`]),
      ...(high === null ? [] : [sql`${name(column)} <= ${high}`]),
    ]),
    ...(search ? [anyOf(columns.map((column) => holds(column, search)))] : []),
    ...more,
  ];
  const where = conditions.length > 0 ? joined(conditions, " AND ") : null;
  return { table, where, order, onlySuspects };
}
