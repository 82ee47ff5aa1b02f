/** The indexed tables, dirtiest first. */
import { as, useRows } from "app/base/data.js";
import { number } from "app/base/format.js";
import { a, div, span } from "app/base/html.js";
import { list, useLimit } from "app/base/list.js";
import { href, hrefOf } from "app/base/route.js";
import { idOf, sql } from "app/base/sql.js";
import { empty, warned, whenLoaded } from "app/base/states.js";
import { meter, panel, tableName, toneOf } from "app/base/widgets.js";

export function DirtyTables() {
  const { limit, more } = useLimit(100);
  const tables = useRows(
    sql`SELECT schema_name AS "schema", table_name AS "table", row_count, cleanliness
      FROM linkage.tables ORDER BY cleanliness NULLS LAST, 1, 2`,
    { schema: as.text, table: as.text, row_count: as.numberOrNull, cleanliness: as.numberOrNull },
    { limit, keep: true },
  );
  return div(
    { class: "page" },
    warned(tables.warnings),
    whenLoaded(tables, (rows) =>
      rows.length === 0
        ? empty(
            "No table is indexed",
            "Add a source and index it. Its tables then appear here, the dirtiest first.",
            a({ class: "button", href: href("sources") }, "Go to Sources"),
          )
        : panel(
            { title: "Tables, dirtiest first" },
            list(rows, (row) => idOf(row), [
              {
                title: "Table",
                show: (row) =>
                  a({ href: hrefOf("clean", row), class: "clean-wrap" }, tableName(row)),
              },
              {
                title: "Rows",
                kind: "number",
                show: (row) => row.row_count !== null && number(row.row_count),
              },
              {
                title: "Cleanliness",
                kind: "fit",
                show: ({ cleanliness }) =>
                  cleanliness === null
                    ? span({ class: "muted" }, "Not examined")
                    : meter(cleanliness, toneOf(cleanliness)),
              },
            ]),
            more(tables.isCut),
          ),
    ),
  );
}
