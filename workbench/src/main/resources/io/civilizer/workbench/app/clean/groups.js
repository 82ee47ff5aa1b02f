/** A table's error groups, and the one that is chosen beside them. */
/** @import { Row } from "app/base/data.js" */
/** @import { Table } from "app/base/sql.js" */

import { as, MOST_ROWS, useRows } from "app/base/data.js";
import { count, percent } from "app/base/format.js";
import { a, div, header, option, select, span, strong } from "app/base/html.js";
import { useLimit } from "app/base/list.js";
import { go, hrefOf, hrefWith, useRoute } from "app/base/route.js";
import { idOf, sql } from "app/base/sql.js";
import { empty, warned, whenLoaded } from "app/base/states.js";
import { GroupDetail } from "app/clean/group.js";
import { sideList } from "app/clean/parts.js";
import { h } from "preact";
import { useRef } from "preact/hooks";

const GROUP = {
  group_id: as.text,
  schema_name: as.text,
  table_name: as.text,
  column_name: as.text,
  cell_count: as.number,
  suggested_change: as.cell,
  examples: as.text,
  cleanliness: as.number,
  confidence: as.numberOrNull,
  reason: as.text,
};

/** @typedef {Row<typeof GROUP>} Group */

/** @param {{ table: Table }} props */
export function GroupsView({ table }) {
  const { choices } = useRoute();
  const { limit, more } = useLimit(200);
  const groups = useRows(sql`SELECT * FROM error_groups(${idOf(table)})`, GROUP, {
    limit: MOST_ROWS,
  });
  const place = useRef(0);
  const column = choices.get("column");
  const all = groups.value ?? [];
  const shown = all.filter((group) => column === null || group.column_name === column);
  const named = shown.findIndex((group) => group.group_id === choices.get("group"));
  // Once a group is answered, the next one takes its place.
  place.current = named >= 0 ? named : choices.has("group") ? place.current : 0;
  const chosen = shown[place.current] ?? shown.at(-1);
  return whenLoaded(
    groups,
    () =>
      chosen
        ? div(
            { class: "clean-split" },
            div(
              { class: "clean-side" },
              header(
                {},
                columnFilter(all, column),
                span({ class: "muted" }, count(shown.length, "group")),
              ),
              sideList(
                "Error groups",
                shown.slice(0, limit).map((group) => ({
                  href: hrefWith({ group: group.group_id }),
                  isCurrent: group === chosen,
                  content: summaryOf(group),
                })),
              ),
              more(shown.length > limit),
            ),
            div(
              { class: "page" },
              warned(groups.warnings),
              h(GroupDetail, { group: chosen, isStale: groups.isLoading }),
            ),
          )
        : div(
            { class: "page" },
            warned(groups.warnings),
            all.length > 0
              ? empty(
                  `No suspect cell in ${column}`,
                  "Other columns have some.",
                  a({ class: "button", href: hrefWith({ column: null }) }, "Show all columns"),
                )
              : empty(
                  "No suspect cells",
                  "Nothing in this table looks wrong. Its text columns may still spell one thing in several ways.",
                  a(
                    { class: "button", href: hrefOf("clean", table, { view: "spellings" }) },
                    "Look at spellings",
                  ),
                ),
          ),
    "Looking for errors",
  );
}

/**
 * @param {Group[]} groups
 * @param {string | null} chosen
 */
function columnFilter(groups, chosen) {
  const columns = [...new Set(groups.map((group) => group.column_name))].sort();
  return select(
    {
      "aria-label": "Column",
      onChange: (event) =>
        go(hrefWith({ column: columns[event.currentTarget.selectedIndex - 1], group: null })),
    },
    option({ selected: chosen === null }, "All columns"),
    columns.map((column) => option({ selected: column === chosen }, column)),
  );
}

/** @param {Group} group */
function summaryOf(group) {
  return [
    strong({ class: "clean-line", title: group.column_name }, group.column_name),
    span({ class: "clean-figure" }, count(group.cell_count, "cell")),
    span({ class: "clean-line muted", title: group.examples }, group.examples),
    span(
      { class: "clean-figure muted" },
      group.confidence === null ? "no suggestion" : `${percent(group.confidence)} sure`,
    ),
  ];
}
