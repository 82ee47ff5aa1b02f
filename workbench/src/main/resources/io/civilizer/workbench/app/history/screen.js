/** Who did what, with undo. */
/** @import { Row } from "app/base/data.js" */

import { undo } from "app/base/actions.js";
import { as, MOST_ROWS, useRows } from "app/base/data.js";
import { moment } from "app/base/format.js";
import { a, classes, div, option, select, span } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { list, moreLine } from "app/base/list.js";
import { go, hrefWith, useRoute, wholeNumber } from "app/base/route.js";
import { SearchBox } from "app/base/searchbox.js";
import { joined, sql } from "app/base/sql.js";
import { empty, whenLoaded } from "app/base/states.js";
import { ActionButton, heading, panel } from "app/base/widgets.js";
import { ActionDialog, kindInWords } from "app/history/action.js";
import { Fragment, h } from "preact";

const PAGE = 200;
const ACTION = {
  action_id: as.number,
  kind: as.text,
  detail: as.text,
  made_by: as.text,
  made_at: as.text,
  undone_by: as.cell,
  undone_at: as.text,
  is_undone: as.flag,
};

export function HistoryScreen() {
  const { choices } = useRoute();
  const words = choices.get("q") ?? "";
  const user = choices.get("user") ?? "";
  const chosen = wholeNumber(choices.get("action"));
  const limit = wholeNumber(choices.get("limit"), MOST_ROWS) ?? PAGE;
  const conditions = [
    user && sql`made_by = ${user}`,
    words && sql`strpos(lower(replace(kind, '_', ' ') || ' ' || detail), lower(${words})) > 0`,
  ].filter((condition) => condition !== "");
  const where = conditions.length > 0 ? sql` WHERE ${joined(conditions, " AND ")}` : sql``;
  const actions = useRows(
    sql`SELECT * FROM linkage.history${where} ORDER BY action_id DESC`,
    ACTION,
    { limit, keep: true },
  );
  const users = useRows(sql`SELECT DISTINCT made_by FROM linkage.history ORDER BY 1`, {
    made_by: as.text,
  });
  return h(
    Fragment,
    null,
    heading(
      "History",
      div({ class: "grow" }),
      h(SearchBox, {
        label: "Find an action",
        text: words,
        onSearch: (q) => go(hrefWith({ q: q || null }), { replace: true }),
      }),
      select(
        {
          "aria-label": "Made by",
          value: user,
          onChange: (event) => go(hrefWith({ user: event.currentTarget.value || null })),
        },
        option({ value: "" }, "Everyone"),
        users.value?.map(({ made_by }) => option({ value: made_by }, made_by)),
      ),
    ),
    div(
      { class: "page" },
      whenLoaded(actions, (rows) => {
        if (rows.length === 0) {
          return conditions.length > 0
            ? empty("No such action", "Try other words, or everyone's actions.")
            : empty(
                "Nothing has been decided yet",
                "Repairs, rules, links and views appear here, and each can be undone.",
              );
        }
        return panel(
          { title: "Actions" },
          actionList(rows),
          actions.isCut &&
            moreLine(limit, () => go(hrefWith({ limit: String(limit * 4) }), { replace: true })),
        );
      }),
    ),
    chosen !== null &&
      h(ActionDialog, { id: chosen, onClose: () => go(hrefWith({ action: null })) }),
  );
}

/** @param {Row<typeof ACTION>[]} rows */
function actionList(rows) {
  return list(rows, (row) => row.action_id, [
    { title: "When", kind: "fit", show: (row) => span({ class: "muted" }, moment(row.made_at)) },
    { title: "Who", kind: "fit", show: (row) => row.made_by },
    {
      title: "What",
      show: (row) =>
        a(
          {
            id: `action-${row.action_id}`,
            class: classes("history-action", row.is_undone && "is-undone"),
            href: hrefWith({ action: String(row.action_id) }),
          },
          span({}, kindInWords(row.kind)),
          row.detail,
        ),
    },
    {
      title: "",
      kind: "actions",
      show: (row) =>
        row.is_undone
          ? span(
              { class: "muted", title: row.undone_at && moment(row.undone_at) },
              row.undone_by ? `Undone by ${row.undone_by}` : "Undone",
            )
          : h(
              ActionButton,
              {
                kind: "quiet",
                label: `Undo action ${row.action_id}`,
                // The button is about to go, so the focus moves to its row.
                run: () =>
                  undo(row.action_id).then(() =>
                    document.getElementById(`action-${row.action_id}`)?.focus(),
                  ),
              },
              icon("undo"),
              "Undo",
            ),
    },
  ]);
}
