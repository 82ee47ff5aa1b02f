/** One action in full, with the cells that it repaired. */
import { as, useRows } from "app/base/data.js";
import { moment, number } from "app/base/format.js";
import { a, div, p, pre } from "app/base/html.js";
import { list } from "app/base/list.js";
import { href, hrefOf } from "app/base/route.js";
import { sql, tableOf } from "app/base/sql.js";
import { empty, whenLoaded } from "app/base/states.js";
import { badge, Dialog, value } from "app/base/widgets.js";
import { h } from "preact";

const MOST_CELLS = 100;

/**
 * `confirm_link` is "Confirm link".
 * @param {string} kind
 */
export function kindInWords(kind) {
  return kind.charAt(0).toUpperCase() + kind.slice(1).replaceAll("_", " ");
}

/** @param {{ id: number, onClose: () => void }} props */
export function ActionDialog({ id, onClose }) {
  const action = useRows(sql`SELECT * FROM linkage.history WHERE action_id = ${id}`, {
    kind: as.text,
    detail: as.text,
    made_by: as.text,
    made_at: as.text,
  });
  const query = sql`SELECT * FROM linkage.repairs WHERE action_id = ${id}`;
  const cells = useRows(
    query,
    {
      cell_id: as.text,
      schema_name: as.text,
      table_name: as.text,
      column_name: as.text,
      row_key: as.text,
      old_value: as.cell,
      new_value: as.cell,
      status: as.text,
    },
    { limit: MOST_CELLS },
  );
  return h(
    Dialog,
    { title: `Action ${id}`, onClose },
    whenLoaded(action, ([made]) =>
      made
        ? div(
            { class: "stack history-detail" },
            p(
              { class: "muted" },
              `${kindInWords(made.kind)}, by ${made.made_by}, ${moment(made.made_at)}`,
            ),
            div({ class: "sql-text" }, pre({}, made.detail)),
            whenLoaded(
              cells,
              (rows) =>
                rows.length > 0 &&
                list(rows, (row) => row.cell_id, [
                  {
                    title: "Cell",
                    show: (row) => [
                      a(
                        {
                          href: hrefOf("table", tableOf(row), { column: row.column_name }),
                        },
                        row.column_name,
                      ),
                      div({ class: "muted history-row", title: row.row_key }, row.row_key),
                    ],
                  },
                  { title: "Was", show: (row) => value(row.old_value) },
                  { title: "Became", show: (row) => value(row.new_value) },
                  { title: "Status", kind: "fit", show: (row) => badge(row.status) },
                ]),
            ),
            cells.isCut &&
              p(
                { class: "muted" },
                `These are the first ${number(MOST_CELLS)} cells. `,
                a({ href: href("sql", { text: query.text }) }, "Query them all"),
              ),
          )
        : empty("No such action", "Close this to see the actions that there are."),
    ),
  );
}
