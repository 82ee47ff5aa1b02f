/** One cluster of spellings: which of them to merge, and into what. */
/** @import { Row } from "app/base/data.js" */
/** @import { Table } from "app/base/sql.js" */
import { act } from "app/base/actions.js";
import { as } from "app/base/data.js";
import { count } from "app/base/format.js";
import {
  a,
  button,
  div,
  footer,
  input,
  label,
  li,
  section,
  span,
  textarea,
  ul,
} from "app/base/html.js";
import { hrefOf } from "app/base/route.js";
import { mayAct } from "app/base/server.js";
import { idOf, joined, sql } from "app/base/sql.js";
import { ActionButton, badge } from "app/base/widgets.js";
import { against } from "app/clean/parts.js";
import { h } from "preact";
import { useState } from "preact/hooks";

export const MEMBER = {
  cluster_id: as.number,
  value: as.text,
  row_count: as.number,
  best_spelling: as.text,
  matched_by: as.text,
};

/** @typedef {Row<typeof MEMBER>} Member */
/** @typedef {{ right?: string, leftOut: string[] }} Choice */

/** What the user has chosen, by column and members. It outlasts the merge of another cluster. */
const drafts = /** @type {Map<string, Choice>} */ (new Map());

/** @param {{ table: Table, column: string, members: Member[], isStale: boolean }} props */
export function Cluster({ table, column, members, isStale }) {
  const id = idOf(table, column);
  const key = JSON.stringify([id, members.map((member) => member.value)]);
  const [, redraw] = useState({});
  const choice = drafts.get(key) ?? { leftOut: [] };
  /** @param {Partial<Choice>} changes */
  const choose = (changes) => {
    drafts.set(key, { ...choice, ...changes });
    redraw({});
  };
  const best = members[0]?.best_spelling ?? "";
  const right = choice.right ?? best;
  const merged = members.filter(
    (member) => member.value !== right && !choice.leftOut.includes(member.value),
  );
  const olds = sql`ARRAY[${joined(merged.map((member) => member.value))}]`;
  const cells = merged.reduce((sum, member) => sum + member.row_count, 0);
  const isDisabled = isStale || merged.length === 0 || right === "";

  /** @param {Member} member */
  const line = (member) => {
    const isRight = member.value === right;
    const others = choice.leftOut.filter((other) => other !== member.value);
    return li(
      { key: member.value },
      label(
        {},
        mayAct() &&
          input({
            type: "checkbox",
            checked: isRight || merged.includes(member),
            disabled: isRight,
            onChange: (event) =>
              choose({ leftOut: event.currentTarget.checked ? others : [...others, member.value] }),
          }),
        against(member.value, right),
      ),
      isRight
        ? badge("right spelling", "good")
        : mayAct() &&
            button(
              {
                type: "button",
                class: "quiet",
                "aria-label": `Use ${member.value}`,
                onClick: (event) => {
                  choose({ right: member.value });
                  event.currentTarget.closest("section")?.querySelector("textarea")?.focus();
                },
              },
              "Use this",
            ),
      span({ class: "muted clean-match" }, member.matched_by === "best" ? "" : member.matched_by),
      a(
        {
          class: "clean-figure",
          href: hrefOf("table", table, { column, is: [JSON.stringify([column, member.value])] }),
        },
        count(member.row_count, "row"),
      ),
    );
  };
  return section(
    { class: "panel clean-cluster", "aria-label": `Spellings of ${best}` },
    ul({}, members.map(line)),
    mayAct() &&
      footer(
        {},
        label(
          {},
          span({ class: "muted" }, `Change ${count(cells, "cell")} to`),
          textarea({
            rows: 1,
            "aria-label": "Right spelling",
            value: right,
            onKeyDown: (event) =>
              event.key === "Enter" && !event.shiftKey && event.preventDefault(),
            onInput: (event) => choose({ right: event.currentTarget.value }),
          }),
        ),
        div(
          { class: "row" },
          h(
            ActionButton,
            {
              isDisabled,
              run: () =>
                act(
                  sql`CALL repair_all(${id}, ${olds}, ${right})`,
                  (changed) => `Repaired ${count(changed, "cell")}.`,
                ),
            },
            "Merge once",
          ),
          h(
            ActionButton,
            {
              isDisabled,
              run: () =>
                act(
                  sql`CALL map_value(${id}, ${olds}, ${right})`,
                  (changed) =>
                    `Made ${count(merged.length, "rule")}, changing ${count(changed, "cell")} now.`,
                ),
            },
            "Merge as a rule",
          ),
        ),
      ),
  );
}
