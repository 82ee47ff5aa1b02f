/** The side panel of a search. */
/** @import { ComponentChildren } from "preact" */
/** @import { Colours } from "app/graph/colours.js" */
/** @import { ColumnHit, Search } from "app/graph/search.js" */
import { as, useRows } from "app/base/data.js";
import { isReport } from "app/base/facts.js";
import { count } from "app/base/format.js";
import { a, button, details, div, p, span, summary } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { hrefOf } from "app/base/route.js";
import { idOf, joined, name, sql } from "app/base/sql.js";
import { empty, failed, loading, warned, whenLoaded } from "app/base/states.js";
import { marked } from "app/graph/matching.js";
import { tableHref } from "app/graph/model.js";
import { items, line, part } from "app/graph/parts.js";
import { swatch } from "app/graph/stage.js";
import { h } from "preact";
import { useState } from "preact/hooks";

const MOST_VALUES = 200;

/**
 * @param {Search} search
 * @param {Colours} colours
 */
export function results(search, colours) {
  const { words, failure, more } = search;
  /** @type {(hit: ColumnHit, ...notes: ComponentChildren[]) => ComponentChildren} */
  const toColumn = (hit, ...notes) =>
    a({ href: hrefOf("table", hit, { column: hit.column }) }, ...notes);
  return [
    failure?.error && div({ class: "graph-part" }, failed(failure.error.message, failure.retry)),
    search.warnings.length > 0 && div({ class: "graph-part" }, warned(search.warnings)),
    group("Tables", search.tables, (node) =>
      a(
        { href: tableHref(node) },
        swatch(colours.of(node)),
        line(
          node.id,
          span({ class: "muted" }, marked(node.schema, words), "."),
          marked(node.table, words),
        ),
        span({ class: "muted" }, count(node.rows, "row")),
      ),
    ),
    group("Columns", search.columns, (hit) => toColumn(hit, columnName(hit, words))),
    group("Values", search.inValues, (hit) =>
      h(ValueHit, { key: idOf(hit, hit.column), hit, words }),
    ),
    group("Similar names", search.inNames, (hit) =>
      toColumn(hit, twoLines(columnName(hit, words), hit.evidence)),
    ),
    group("Frequent values", search.frequent, (hit) =>
      toColumn(
        hit,
        twoLines(span({}, marked(hit.cell, words)), `${hit.table}.${hit.column}`),
        span({ class: "muted" }, count(hit.rows, "row")),
      ),
    ),
    more && div({ class: "graph-part" }, button({ type: "button", onClick: more }, "Find more")),
    search.isBusy
      ? loading("Searching")
      : !failure &&
        search.matches?.size === 0 &&
        empty("Nothing found", "Try fewer words. A value is found by its whole words."),
    isReport &&
      p(
        { class: "graph-keys muted" },
        "This report searches names and each column's frequent values. The workbench searches the other values too.",
      ),
  ];
}

/**
 * @template T
 * @param {string} title
 * @param {T[]} hits
 * @param {(hit: T) => ComponentChildren} show
 */
function group(title, hits, show) {
  return hits.length > 0 && part({ title, amount: hits.length }, items(hits, show));
}

/**
 * @param {ColumnHit} hit
 * @param {string[]} words
 */
function columnName(hit, words) {
  return span(
    { class: "graph-pair", title: idOf(hit, hit.column) },
    span({}, marked(hit.column, words)),
    span({ class: "muted" }, marked(`${hit.schema}.${hit.table}`, words)),
  );
}

/**
 * @param {ComponentChildren} first
 * @param {ComponentChildren} second
 */
function twoLines(first, second) {
  return span({ class: "graph-lines" }, first, span({ class: "muted" }, second));
}

/**
 * The index knows only words. Opening a hit reads the table for the values that hold them.
 * @param {{ hit: ColumnHit & { evidence: string }, words: string[] }} props
 */
function ValueHit({ hit, words }) {
  const [isOpen, setOpen] = useState(false);
  const column = name(hit.column);
  const holds = words.map(
    (word) => sql`strpos(match_key(CAST(${column} AS VARCHAR)), match_key(${word})) > 0`,
  );
  const values = useRows(
    isOpen
      ? sql`SELECT ${column} AS cell_value, count(*) AS row_count FROM ${name(hit.schema, hit.table)}
          WHERE ${joined(holds, " AND ")}
          GROUP BY 1 ORDER BY 2 DESC, 1`
      : null,
    { cell_value: as.text, row_count: as.number },
    { limit: MOST_VALUES },
  );
  /** @param {{ cell_value: string }[]} rows */
  const toRows = (rows) =>
    hrefOf("table", hit, {
      column: hit.column,
      is: rows.map((row) => JSON.stringify([hit.column, row.cell_value])),
    });
  return details(
    { onToggle: (event) => setOpen(event.currentTarget.open) },
    summary({}, twoLines(columnName(hit, []), marked(hit.evidence, words)), icon("down")),
    isOpen &&
      whenLoaded(values, (rows) => [
        warned(values.warnings),
        items(rows, (row) =>
          a(
            { href: toRows([row]) },
            line(row.cell_value, marked(row.cell_value, words)),
            span({ class: "muted" }, count(row.row_count, "row")),
          ),
        ),
        p(
          { class: "muted" },
          rows.length === 0 && "No value has all the words as they are typed. ",
          values.isCut && `These are the ${MOST_VALUES} most frequent values. `,
          rows.length === 0 || values.isCut
            ? a({ href: toRows([]) }, "Open the column")
            : rows.length > 1 && a({ href: toRows(rows) }, "Show the rows of all these"),
        ),
      ]),
  );
}
