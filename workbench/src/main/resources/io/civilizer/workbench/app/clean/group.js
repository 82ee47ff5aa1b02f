/** One error group: what it would change, and the answers to it. */
/** @import { Sql } from "app/base/sql.js" */
/** @import { Group } from "app/clean/groups.js" */
import { act } from "app/base/actions.js";
import { as, useRows } from "app/base/data.js";
import { count, number } from "app/base/format.js";
import { a, div, h2, p, pre, section, span } from "app/base/html.js";
import { list, useLimit } from "app/base/list.js";
import { hrefOf } from "app/base/route.js";
import { mayAct } from "app/base/server.js";
import { joined, sql, tableOf } from "app/base/sql.js";
import { failed, loading, whenLoaded } from "app/base/states.js";
import { ActionButton, meter, panel } from "app/base/widgets.js";
import { newValue, oldValue } from "app/clean/parts.js";
import { Fragment, h } from "preact";

const CELLS = { current_value: as.cell, suggestion: as.cell, cells: as.number };

/**
 * It stays while one group follows another, so that its buttons keep the focus.
 * @param {{ group: Group, isStale: boolean }} props `isStale` while the groups are listed again
 */
export function GroupDetail({ group, isStale }) {
  const { limit, more } = useLimit(50);
  const id = group.group_id;
  const table = tableOf(group);
  const isSuggested = group.confidence !== null;
  const cells = useRows(
    sql`SELECT current_value, suggestion, count(*) AS cells FROM group_cells(${id})
      GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2`,
    CELLS,
    { limit },
  );
  const rules = useRows(
    isSuggested && mayAct() ? sql`SELECT statement FROM suggest_rules(group_id => ${id})` : null,
    { statement: as.text },
  );
  const statements = (rules.value ?? []).map((rule) => rule.statement);
  /**
   * @param {string} text
   * @param {boolean} isPossible
   * @param {Sql} action
   * @param {(cells: string) => string} wording
   * @param {"primary"} [kind]
   */
  const answer = (text, isPossible, action, wording, kind) =>
    h(
      ActionButton,
      {
        kind,
        isDisabled: !isPossible || isStale || !cells.value,
        run: () => act(action, (changed) => wording(count(changed, "cell"))),
      },
      text,
    );
  return h(
    Fragment,
    null,
    section(
      { class: "panel padded stack", "aria-label": "Group" },
      h2({ class: "clean-title" }, group.suggested_change ?? "Suspect, with no suggestion"),
      div(
        { class: "clean-facts" },
        span({ class: "clean-wrap" }, `${count(group.cell_count, "cell")} of ${group.column_name}`),
        span(
          { class: "clean-figure" },
          span({ class: "muted" }, "Likely wrong"),
          meter(1 - group.cleanliness),
        ),
        group.confidence !== null &&
          span(
            { class: "clean-figure", title: "That of the least sure suggestion" },
            span({ class: "muted" }, "Confidence"),
            meter(group.confidence),
          ),
      ),
      p({ class: "clean-wrap muted" }, group.reason),
      div(
        { class: "row" },
        answer(
          "Apply once",
          isSuggested,
          sql`CALL accept_group(${id})`,
          (changed) => `Repaired ${changed}.`,
          "primary",
        ),
        answer(
          "Apply as a rule",
          statements.length > 0,
          sql`CALL accept_rules(group_id => ${id})`,
          (changed) => `Made ${count(statements.length, "rule")}, changing ${changed} now.`,
        ),
        answer("Keep", true, sql`CALL dismiss_group(${id})`, (changed) => `Kept ${changed}.`),
      ),
      div(
        { class: "row clean-ways" },
        (!isSuggested || rules.value?.length === 0) &&
          mayAct() &&
          a(
            { href: hrefOf("clean", table, { view: "rules", column: group.column_name }) },
            "Write a transform",
          ),
        a(
          { href: hrefOf("table", table, { column: group.column_name, suspects: "1" }) },
          isSuggested || !mayAct() ? "See in the table" : "Edit in the table",
        ),
      ),
      rules.error && !cells.error && !isStale && failed(rules.error.message, rules.retry),
      rules.value &&
        (statements.length > 0
          ? div(
              { class: "clean-rule" },
              p({ class: "muted" }, "As a rule, it cleans future rows too:"),
              pre({ tabIndex: 0 }, statements.join("\n")),
            )
          : p({ class: "muted" }, "No rule was found that changes just these cells.")),
    ),
    panel(
      { title: "Preview" },
      // The cells of a group that has just been answered cannot be listed.
      isStale && cells.error
        ? loading("Loading")
        : whenLoaded(cells, (rows) =>
            div(
              { class: "clean-preview" },
              list(rows, (row) => joined([row.current_value, row.suggestion]).text, [
                { title: "Now", show: (row) => oldValue(row.current_value, row.suggestion) },
                {
                  title: isSuggested ? "After" : "",
                  show: (row) => isSuggested && newValue(row.suggestion),
                },
                { title: "Cells", kind: "number", show: (row) => number(row.cells) },
              ]),
              more(cells.isCut),
            ),
          ),
    ),
  );
}
