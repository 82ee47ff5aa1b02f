/** How much of a query's result is estimated to be right. */
/** @import { RunProps } from "app/sql/results.js" */
import { as, useRows } from "app/base/data.js";
import { count, percent } from "app/base/format.js";
import { a, div, span } from "app/base/html.js";
import { list } from "app/base/list.js";
import { href } from "app/base/route.js";
import { sql } from "app/base/sql.js";
import { failed, warned } from "app/base/states.js";
import { meter, toneOf, value } from "app/base/widgets.js";
import { Waiting } from "app/sql/progress.js";
import { Fragment, h } from "preact";

/** @param {RunProps} props */
export function Cleanliness({ statement, onCancel }) {
  const loaded = useRows(sql`SELECT * FROM cleanliness(${statement.text})`, {
    result_column: as.cell,
    row_count: as.number,
    cleanliness: as.numberOrNull,
  });
  const whole = loaded.value?.find((row) => row.result_column === null);
  const columns = loaded.value?.filter((row) => row !== whole) ?? [];
  return h(
    Fragment,
    null,
    loaded.isLoading && h(Waiting, { text: "Tracing the result to its source cells", onCancel }),
    loaded.error && failed(loaded.error.message, loaded.retry),
    warned(loaded.warnings),
    whole && [
      div(
        { class: "sql-tools" },
        span(
          { class: "grow" },
          whole.cleanliness === null
            ? "There is no estimate for this result."
            : `An estimated ${percent(whole.cleanliness)} of the cells in ${count(whole.row_count, "row")} are right.`,
        ),
        a(
          { class: "button", href: href("clean", { view: "review", query: statement.text }) },
          "Review its suspect cells",
        ),
      ),
      div(
        { class: "sql-cleanliness" },
        list(columns, (row) => columns.indexOf(row), [
          { title: "Column", show: (row) => value(row.result_column) },
          {
            title: "Cleanliness",
            kind: "fit",
            show: ({ cleanliness }) =>
              cleanliness === null ? "Unknown" : meter(cleanliness, toneOf(cleanliness)),
          },
        ]),
      ),
    ],
  );
}
