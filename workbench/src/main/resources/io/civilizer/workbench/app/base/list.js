/** @import { ComponentChildren } from "preact" */

import { number } from "app/base/format.js";
import { button, classes, div, span, table, tbody, td, th, thead, tr } from "app/base/html.js";
import { useState } from "preact/hooks";

/**
 * @template T
 * @typedef {{ title: string, show: (row: T) => ComponentChildren, kind?: "number" | "actions" | "fit" }} ListColumn
 */

/**
 * A plain table, for up to some hundreds of rows.
 * @template T
 * @param {T[]} rows
 * @param {(row: T) => string | number} keyOf keeps the focus on its row when the list changes
 * @param {ListColumn<T>[]} columns
 */
export function list(rows, keyOf, columns) {
  return div(
    { class: "list" },
    table(
      {},
      thead(
        {},
        tr(
          {},
          columns.map((column) => th({ class: classes(column.kind), scope: "col" }, column.title)),
        ),
      ),
      tbody(
        {},
        rows.map((row) =>
          tr(
            { key: keyOf(row) },
            columns.map((column) => td({ class: classes(column.kind) }, column.show(row))),
          ),
        ),
      ),
    ),
  );
}

/**
 * How many rows of a list to show, and the line under it that offers more if it is cut.
 * @param {number} first
 */
export function useLimit(first) {
  const [limit, setLimit] = useState(first);
  /** @param {boolean} isCut */
  const more = (isCut) => isCut && moreLine(limit, () => setLimit(limit * 4));
  return { limit, more };
}

/**
 * The line under a list that is cut.
 * @param {number} shown
 * @param {() => void} onMore
 */
export function moreLine(shown, onMore) {
  return div(
    { class: "more" },
    span({ class: "muted" }, `These are the first ${number(shown)}.`),
    button({ type: "button", onClick: onMore }, "Show more"),
  );
}
