/** @import { Table } from "app/base/sql.js" */
import { as, useResult, useRows } from "app/base/data.js";
import { a, div, span } from "app/base/html.js";
import { linkage } from "app/base/linkage.js";
import { TablePicker } from "app/base/picker.js";
import { go, href, hrefOf, useChosenTable, useRoute } from "app/base/route.js";
import { idOf, name, Sql, sql } from "app/base/sql.js";
import { whenLoaded } from "app/base/states.js";
import { heading, meter, tabs, toneOf } from "app/base/widgets.js";
import { ChecksView } from "app/clean/checks.js";
import { GroupsView } from "app/clean/groups.js";
import { ReviewView } from "app/clean/review.js";
import { RulesView } from "app/clean/rules.js";
import { SpellingsView } from "app/clean/spellings.js";
import { DirtyTables } from "app/clean/tables.js";
import { Fragment, h } from "preact";

const VIEWS = {
  groups: "Error groups",
  spellings: "Spellings",
  rules: "Rules",
  review: "Review",
  checks: "Checks",
};

export function CleanScreen() {
  const table = useChosenTable();
  const { choices } = useRoute();
  const query = choices.get("query");
  const view = Object.keys(VIEWS).find((id) => id === choices.get("view")) ?? "groups";
  const isOfQuery = query !== null && (!table || view === "review");
  return h(
    Fragment,
    null,
    heading(
      "Clean",
      h(TablePicker, { table, onChoose: (chosen) => go(hrefOf("clean", chosen, { view })) }),
      table && h(Cleanliness, { table }),
      div({ class: "grow" }),
      table
        ? tabs(
            Object.entries(VIEWS).map(([id, label]) => ({
              label,
              href: hrefOf("clean", table, { view: id }),
              isCurrent: id === view,
            })),
          )
        : isOfQuery && a({ href: href("clean") }, "All tables"),
    ),
    isOfQuery
      ? h(ReviewView, { key: query, query: new Sql(query), isTable: false })
      : table
        ? h(TableViews, { key: idOf(table), table, view })
        : h(DirtyTables, null),
  );
}

/** @param {{ table: Table }} props */
function Cleanliness({ table }) {
  const rows = useRows(linkage("tables", table), { cleanliness: as.numberOrNull });
  const cleanliness = rows.value?.[0]?.cleanliness ?? null;
  return (
    cleanliness !== null &&
    span(
      { class: "clean-figure", title: "The estimated share of the table's cells that are right" },
      meter(cleanliness, toneOf(cleanliness)),
      span({ class: "muted" }, "clean"),
    )
  );
}

/** @param {{ table: Table, view: string }} props */
function TableViews({ table, view }) {
  const rows = sql`SELECT * FROM ${name(table.schema, table.table)}`;
  const shape = useResult(sql`${rows} LIMIT 0`);
  // The rules and checks of a table that cannot be read are still there to see and to drop.
  if (view === "checks") {
    return h(ChecksView, { table });
  } else if (view === "rules") {
    return h(RulesView, { table, shape });
  }
  return whenLoaded(shape, ({ columns }) =>
    view === "review"
      ? h(ReviewView, { query: rows, isTable: true })
      : view === "spellings"
        ? h(SpellingsView, { table, columns })
        : h(GroupsView, { table }),
  );
}
