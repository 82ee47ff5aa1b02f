/** @import { Table } from "app/base/sql.js" */
import { refresh } from "app/base/actions.js";
import { as, ReportedSql, useRows } from "app/base/data.js";
import { isReport } from "app/base/facts.js";
import { count, number, percent } from "app/base/format.js";
import { a, button, div, footer, li, p, span, strong, ul } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { hrefOf } from "app/base/route.js";
import { idOf, sql } from "app/base/sql.js";
import { warned, whenLoaded } from "app/base/states.js";
import { panel, value } from "app/base/widgets.js";
import { useEffect, useRef, useState } from "preact/hooks";

const FIRST_CELLS = 10;
const MORE_CELLS = 40;

const CELL = {
  cell_id: as.text,
  column_name: as.text,
  row_key: as.text,
  current_value: as.cell,
  cleanliness: as.number,
  suggestion: as.cell,
  confidence: as.numberOrNull,
  reason: as.text,
  suspect_count: as.number,
};

/**
 * To examine a table reads all of it, so that waits until the user asks.
 * @param {{ table: Table, isExamined: boolean }} props
 */
export function WorstCells({ table, isExamined }) {
  const [isAsked, setAsked] = useState(false);
  const [limit, setLimit] = useState(FIRST_CELLS);
  const body = useRef(/** @type {HTMLDivElement | null} */ (null));
  const query = sql`SELECT *, count(*) OVER () AS suspect_count FROM errors(${idOf(table)})
    ORDER BY cleanliness, cell_id LIMIT ${limit}`;
  const cells = useRows(
    isExamined || isAsked ? new ReportedSql(query, "errors", table) : null,
    CELL,
    { limit, keep: true },
  );
  const isNewlyExamined = !isExamined && cells.value !== undefined;
  useEffect(() => {
    if (isNewlyExamined) {
      refresh();
    }
  }, [isNewlyExamined]);

  /** A button that may go once it is pressed, and so leaves the focus with the panel. */
  const offer = (/** @type {string} */ label, /** @type {() => void} */ take) =>
    button(
      {
        type: "button",
        onClick: () => {
          body.current?.focus({ preventScroll: true });
          take();
        },
      },
      label,
    );
  const total = cells.value?.[0]?.suspect_count ?? 0;
  const listed = () =>
    whenLoaded(
      cells,
      (shown) =>
        shown.length === 0
          ? isExamined && p({ class: "padded muted" }, "No cell is suspect.")
          : [
              ul({ class: "profile-items" }, shown.map(item)),
              footer(
                {},
                shown.length < total
                  ? `The worst ${number(shown.length)} of ${count(total, "suspect cell")}.`
                  : `${count(total, "suspect cell")} in all.`,
                shown.length < total &&
                  (isReport && !cells.isCut
                    ? " The report holds no more; errors() under SQL lists them all."
                    : offer("Show more", () => setLimit(limit + MORE_CELLS))),
              ),
            ],
      isExamined ? "Loading" : "Examining every row",
    );
  return panel(
    {
      title: "Worst cells",
      tools:
        !isReport &&
        total > 0 &&
        a({ href: hrefOf("table", table, { suspects: "1" }) }, "Show their rows"),
    },
    warned(cells.warnings),
    div(
      { ref: body, tabIndex: -1, class: "profile-worst" },
      isExamined || isAsked
        ? listed()
        : div(
            { class: "padded row" },
            p(
              { class: "grow muted" },
              "This table has not been examined for errors, which reads every row.",
            ),
            !isReport && offer("Examine it now", () => setAsked(true)),
          ),
    ),
  );
}

/**
 * A line for each column of the key. It is read by tokens, as parsing it would round long numbers.
 * @param {string} key
 */
function rowName(key) {
  const pairs = [...key.matchAll(/("(?:[^"\\]|\\.)*"):("(?:[^"\\]|\\.)*"|[^,}]+)/g)];
  const text = (token = "") => (token.startsWith('"') ? String(JSON.parse(token)) : token);
  return key.startsWith("{") && pairs.length > 0
    ? pairs.map(([, column, cell]) => div({}, `${text(column)}: ${text(cell)}`))
    : key;
}

/** @param {import("app/base/data.js").Row<typeof CELL>} cell */
function item(cell) {
  return li(
    { key: cell.cell_id },
    div({}, strong({}, cell.column_name), div({ class: "muted" }, rowName(cell.row_key))),
    div(
      {},
      div(
        { class: "row" },
        span({ class: "profile-cell bad" }, value(cell.current_value)),
        cell.confidence === null
          ? span({ class: "muted" }, "No suggestion")
          : [
              icon("arrow"),
              span({ class: "profile-cell good", title: "Suggestion" }, value(cell.suggestion)),
              span({ class: "muted" }, `${percent(cell.confidence)} confidence`),
            ],
      ),
      p({ class: "muted" }, cell.reason),
    ),
  );
}
