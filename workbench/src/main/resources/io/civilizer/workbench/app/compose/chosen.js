/** The columns that are picked, each with its total. */
/** @import { Column } from "app/base/facts.js" */
/** @import { Request } from "app/compose/request.js" */
import { isNumeric } from "app/base/format.js";
import { div, li, option, select, span, ul } from "app/base/html.js";
import { go } from "app/base/route.js";
import { iconButton } from "app/base/widgets.js";
import { TOTALS, withColumns, withTotal } from "app/compose/request.js";

/**
 * @param {Request} request
 * @param {Column[] | undefined} typed the result's columns, once they are known
 */
export function chosenColumns(request, typed) {
  const isGrouped = request.totals.some(Boolean);
  return ul(
    { class: "compose-chosen", "aria-label": "Picked columns" },
    request.columns.map((column, at) => {
      const total = request.totals[at];
      // The last name, in quotes or not, is the column's own.
      const [, place = "", own = column] =
        column.match(/^(.*?)(?:\.| -> )("(?:[^"]|"")*"|[^."\s]+)$/s) ?? [];
      return li(
        { key: column },
        div(
          { class: "grow", title: column },
          span({}, own.replace(/^"(.*)"$/s, "$1").replaceAll('""', '"')),
          span({ class: "muted compose-place" }, span({}, place)),
        ),
        select(
          {
            "aria-label": `Total of ${column}`,
            onChange: (event) => go(withTotal(request, column, event.currentTarget.value)),
          },
          option({ value: "", selected: !total }, isGrouped && !total ? "Group" : "List"),
          TOTALS.filter(
            (each) => each === total || !each.needsNumbers || isNumeric(typed?.[at]?.type ?? ""),
          ).map((each) =>
            option({ key: each.id, value: each.id, selected: each === total }, each.title),
          ),
        ),
        iconButton("close", `Remove ${column}`, () => {
          go(
            withColumns(
              request,
              request.columns.filter((other) => other !== column),
            ),
          );
          document.querySelector("main")?.focus();
        }),
      );
    }),
  );
}
