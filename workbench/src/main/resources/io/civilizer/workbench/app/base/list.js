/** @import { ComponentChildren } from "preact" */
import { classes, div, table, tbody, td, th, thead, tr } from "app/base/html.js";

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
