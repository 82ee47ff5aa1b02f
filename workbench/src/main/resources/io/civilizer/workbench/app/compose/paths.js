/** The ways to join the picked columns. */
/** @import { Row } from "app/base/data.js" */
/** @import { Cell } from "app/base/facts.js" */
/** @import { Table } from "app/base/sql.js" */
import { as } from "app/base/data.js";
import { count, number } from "app/base/format.js";
import { a, button, classes, div, input, label, li, p, span, ul } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { go, hrefWith } from "app/base/route.js";
import { idOf } from "app/base/sql.js";
import { badge, meter, panel, toneOf } from "app/base/widgets.js";

/** @typedef {Table & { columns: string[] }} End */

export const PATH = {
  path_id: as.text,
  meaning: as.number,
  table_names: as.text,
  row_count: as.number,
  rows_lost: as.number,
  cleanliness: as.number,
  warning: as.cell,
  query_sql: as.text,
  joins: (/** @type {Cell} */ json) =>
    /** @type {{ from: End, to: End }[]} */ (JSON.parse(json ?? "[]")),
  losses: (/** @type {Cell} */ json) =>
    /** @type {(Table & { rows: number })[]} */ (JSON.parse(json ?? "[]")),
};

/**
 * @param {Row<typeof PATH>[]} paths one more than `top`, if there are more
 * @param {{ current: string, keep: string | null, top: number, onMore: () => void }} view
 */
export function pathList(paths, { current, keep, top, onMore }) {
  const shown = paths.slice(0, top);
  const isListed = shown.some((path) => path.path_id === current);
  return panel(
    {
      title: "Join paths",
      tools: [
        keep !== null && [
          span({ class: "muted" }, `Keeping all rows of ${keep}`),
          a(
            { class: "button", href: hrefWith({ keep: null }), onClick: keepFocus },
            "Stop keeping",
          ),
        ],
        !isListed &&
          a(
            { class: "button", href: hrefWith({ path: null }), onClick: keepFocus },
            "Take the best path",
          ),
        paths.length > top && button({ type: "button", onClick: onMore }, "Show more paths"),
      ],
    },
    ul(
      { class: "compose-paths", role: "radiogroup", "aria-label": "Join paths" },
      shown.map((path, at) => pathItem(path, at === 0, path.path_id === current, keep)),
    ),
  );
}

/** For a link that goes with the paths that it changes. */
function keepFocus() {
  document.querySelector("main")?.focus();
}

/** @param {End} end */
function endOf({ table, columns }) {
  return span(
    {},
    table,
    span(
      { class: "muted" },
      columns.length > 1 ? ` (${columns.join(", ")})` : columns.map((column) => `.${column}`),
    ),
  );
}

/**
 * @param {Row<typeof PATH>} path
 * @param {boolean} isBest
 * @param {boolean} isCurrent
 * @param {string | null} keep
 */
function pathItem(path, isBest, isCurrent, keep) {
  return li(
    { key: path.path_id, role: "presentation", class: classes(isCurrent && "current") },
    label(
      {},
      input({
        type: "radio",
        name: "path",
        checked: isCurrent,
        "aria-label": path.table_names,
        onChange: () => go(hrefWith({ path: path.path_id })),
      }),
      div(
        { class: "compose-route" },
        p(
          {},
          span({ class: "compose-tables" }, path.table_names),
          isBest ? badge("Best", "accent") : path.meaning > 1 && badge("Another meaning"),
        ),
        path.joins.length === 0
          ? p({ class: "muted" }, "One table, so nothing is joined.")
          : path.joins.map(({ from, to }) =>
              p(
                { class: "compose-join" },
                endOf(from),
                span({ class: "muted" }, from.columns.length > 0 ? "=" : "through an entity to"),
                endOf(to),
              ),
            ),
      ),
      div(
        { class: "compose-figures" },
        figure("Rows, about", number(path.row_count)),
        figure("Clean", meter(path.cleanliness, toneOf(path.cleanliness))),
        figure(
          "Lost, about",
          span({ class: classes(path.rows_lost > 0 && "compose-loss") }, number(path.rows_lost)),
        ),
      ),
    ),
    path.warning && p({ class: "compose-warning" }, icon("warning"), span({}, path.warning)),
    isCurrent &&
      path.losses.length > 0 &&
      div(
        { class: "row compose-keep" },
        path.losses
          .filter((loss) => idOf(loss) !== keep)
          .map((loss) =>
            a(
              {
                class: "button",
                title: `About ${count(loss.rows, "row")} would be lost`,
                href: hrefWith({ keep: idOf(loss), path: path.path_id }),
                onClick: keepFocus,
              },
              `Keep all rows of ${loss.table}`,
            ),
          ),
      ),
  );
}

/**
 * @param {string} title
 * @param {import("preact").ComponentChildren} content
 */
function figure(title, content) {
  return div({}, span({ class: "muted" }, title), content);
}
