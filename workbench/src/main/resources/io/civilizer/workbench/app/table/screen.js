/** The frame of the Table screen. The report has its Profile only. */
/** @import { FunctionComponent } from "preact" */
/** @import { Table } from "app/base/sql.js" */
import { as, useRows } from "app/base/data.js";
import { isReport } from "app/base/facts.js";
import { count } from "app/base/format.js";
import { a, div, span } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { linkage } from "app/base/linkage.js";
import { TableChoice, TablePicker } from "app/base/picker.js";
import { go, href, hrefOf, useChosenTable, useRoute } from "app/base/route.js";
import { Shared, useShared } from "app/base/shared.js";
import { idOf } from "app/base/sql.js";
import { failed, loading } from "app/base/states.js";
import { badge, heading, meter, tabs, toneOf } from "app/base/widgets.js";
import { useIndexed } from "app/table/profile.js";
import { ProfileView } from "app/table/profileview.js";
import { Fragment, h } from "preact";

/** The report embeds only what is imported statically, and needs no grid. */
const rowsView = new Shared(
  /** @type {{ view?: FunctionComponent<{ table: Table }>, error?: unknown }} */ ({}),
);
if (!isReport) {
  import("app/table/rowsview.js").then(
    (module) => rowsView.set({ view: module.RowsView }),
    (error) => rowsView.set({ error }),
  );
}

export function TableScreen() {
  const table = useChosenTable();
  const view = useRoute().choices.get("view");
  const showsProfile = isReport || view === "profile";
  const onChoose = (/** @type {Table} */ chosen) => go(hrefOf("table", chosen, { view }));
  if (!table) {
    return h(
      Fragment,
      null,
      heading("Table"),
      div(
        { class: "page" },
        div({ class: "profile-choice panel padded" }, h(TableChoice, { onChoose })),
      ),
    );
  }
  return h(
    Fragment,
    null,
    heading(
      h(TablePicker, { table, onChoose }),
      !isReport &&
        tabs([
          { label: "Rows", href: hrefOf("table", table), isCurrent: !showsProfile },
          {
            label: "Profile",
            href: hrefOf("table", table, { view: "profile" }),
            isCurrent: showsProfile,
          },
        ]),
      h(Figures, { table }),
      div(
        { class: "profile-ways" },
        way("graph", "Graph", hrefOf("graph", table)),
        !isReport && way("clean", "Clean", hrefOf("clean", table)),
        !isReport && h(ComposeLink, { table }),
      ),
    ),
    h(showsProfile ? ProfileView : Rows, { key: idOf(table), table }),
  );
}

/**
 * @param {"graph" | "clean" | "compose"} screen
 * @param {string} label
 * @param {string} address
 */
function way(screen, label, address) {
  return a({ class: "button quiet", href: address, title: label }, icon(screen), label);
}

/**
 * Compose starts from a column.
 * @param {{ table: Table }} props
 */
function ComposeLink({ table }) {
  const columns = useRows(linkage("columns", table), { column_name: as.text }, { limit: 1 });
  const column = columns.value?.map((first) => idOf(table, first.column_name));
  return way("compose", "Compose", href("compose", { column }));
}

/** @param {{ table: Table }} props */
function Figures({ table }) {
  const indexed = useIndexed(table).value?.[0];
  return div(
    { class: "profile-figures" },
    indexed && [
      span({ title: "At the last index" }, count(indexed.row_count, "row")),
      indexed.is_examined
        ? span({}, meter(indexed.cleanliness, toneOf(indexed.cleanliness)), " clean")
        : badge("Not examined"),
    ],
  );
}

/** @param {{ table: Table }} props */
function Rows({ table }) {
  const { view, error } = useShared(rowsView);
  if (error) {
    return failed(`The rows cannot be shown. ${error}`, () => location.reload());
  }
  return view ? h(view, { table }) : loading("Loading");
}
