/** The result along the chosen path, and where to take it. */
/** @import { Column } from "app/base/facts.js" */
/** @import { Request } from "app/compose/request.js" */
import { MOST_ROWS, useResult } from "app/base/data.js";
import { count } from "app/base/format.js";
import { a, button, details, div, span, summary } from "app/base/html.js";
import { href } from "app/base/route.js";
import { Sql } from "app/base/sql.js";
import { empty, warned, whenLoaded } from "app/base/states.js";
import { panel, SqlText } from "app/base/widgets.js";
import { queriesOf } from "app/compose/request.js";
import { ResultGrid } from "app/grid/grid.js";
import { ExportButton } from "app/sql/export.js";
import { SaveViewButton } from "app/sql/save.js";
import { h } from "preact";
import { useState } from "preact/hooks";

const FIRST_ROWS = 1000;

/** @param {{ request: Request, pathId: string, columns: Column[], joinSql?: string, told: string }} props */
export function Preview({ request, pathId, columns, joinSql, told }) {
  const [limit, setLimit] = useState(FIRST_ROWS);
  const { rows, result: query } = queriesOf(request, pathId, columns);
  const result = useResult(query, { limit });
  const shown = result.value;
  return div(
    { class: "compose-result" },
    panel(
      {
        title: "Result",
        tools: [
          shown &&
            span(
              { class: "muted", role: "status" },
              `${shown.isCut ? "The first " : ""}${count(shown.rows.length, "row")}`,
            ),
          shown?.isCut &&
            limit < MOST_ROWS &&
            button(
              { type: "button", class: "quiet", onClick: () => setLimit(limit * 10) },
              "Show more",
            ),
          div(
            { class: "row" },
            a({ class: "button", href: href("sql", { text: query.text }) }, "Open in the editor"),
            a(
              { class: "button", href: href("clean", { view: "review", query: rows.text }) },
              "Review its cells",
            ),
            h(ExportButton, { query }),
            h(SaveViewButton, { query }),
          ),
        ],
      },
      warned((shown?.warnings ?? []).filter((warning) => !told.includes(warning))),
      div(
        { class: "compose-grid" },
        whenLoaded(
          result,
          (loaded) =>
            loaded.rows.length === 0
              ? empty("No rows", "No row finds a partner along this path.")
              : h(ResultGrid, { result: loaded }),
          "Joining",
        ),
      ),
      div(
        { class: "compose-sql" },
        h(SqlText, { statement: query }),
        joinSql &&
          query === rows &&
          details(
            {},
            summary({ class: "muted" }, "As plain joins"),
            h(SqlText, { statement: new Sql(joinSql) }),
          ),
      ),
    ),
  );
}
