/** One cell of a review, in its row, and the answers to it. */
/** @import { Cell } from "app/base/facts.js" */
/** @import { Question } from "app/clean/plan.js" */
/** @import { ReviewRun } from "app/clean/run.js" */
import { as, useRows, useShownQuery } from "app/base/data.js";
import { count, number } from "app/base/format.js";
import {
  button,
  classes,
  dd,
  div,
  dl,
  dt,
  form,
  h2,
  kbd,
  label,
  p,
  section,
  span,
  textarea,
} from "app/base/html.js";
import { Commands, useSeen } from "app/base/keys.js";
import { idOf, name, sql, tableOf } from "app/base/sql.js";
import { meter, panel, value } from "app/base/widgets.js";
import { change, oldValue } from "app/clean/parts.js";
import { Fragment, h } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/**
 * Give it a new key each time that a question is put.
 * @param {{ question: Question, review: ReviewRun, isBusy: boolean }} props
 */
export function QuestionView({ question, review, isBusy }) {
  const isReady = useSeen() && !isBusy;
  const [editing, setEditing] = useState(/** @type {"repair" | "all" | null} */ (null));
  const card = useRef(/** @type {HTMLElement | null} */ (null));
  useShownQuery(question.rowQuery);
  useLayoutEffect(() => {
    if (editing === null && !document.activeElement?.closest("input, dialog")) {
      card.current?.focus({ preventScroll: true });
    }
  }, [editing]);
  const { column_name: column, current_value: seen, suggestion, confidence } = question;
  const row = question.file_row === null ? question.row_key : number(question.file_row);
  const commands = [
    {
      key: "a",
      text: "Accept",
      kind: /** @type {const} */ ("primary"),
      isPossible: isReady && confidence !== null,
      run: () => review.answer(question, "repair", suggestion),
    },
    { key: "e", text: "Edit", isPossible: isReady, run: () => setEditing("repair") },
    {
      key: "k",
      text: "Keep",
      isPossible: isReady,
      run: () => review.answer(question, "keep", seen),
    },
    { key: "s", text: "Skip", isPossible: isReady, run: () => review.skip() },
    { key: "l", text: "All like this", isPossible: isReady, run: () => setEditing("all") },
  ];
  return h(
    Fragment,
    null,
    section(
      {
        ref: card,
        class: "panel padded stack clean-question",
        tabIndex: -1,
        "aria-label": "Question",
        "aria-busy": isBusy,
        "aria-describedby": "clean-asked",
      },
      div(
        { id: "clean-asked", class: "stack" },
        h2(
          { class: "clean-wrap" },
          column,
          span({ class: "clean-aside" }, ` in ${idOf(tableOf(question))}, row ${row}`),
        ),
        p(
          { class: "clean-asked" },
          confidence === null ? oldValue(seen) : change(seen, suggestion),
        ),
        p(
          { class: "clean-figure" },
          span({ class: "muted" }, confidence === null ? "No suggestion" : "Confidence"),
          confidence !== null && meter(confidence),
        ),
        p({ class: "clean-wrap muted grow" }, question.reason),
      ),
      editing === null
        ? div({ class: "row commands" }, h(Commands, { commands }))
        : h(Editor, {
            question,
            isForAll: editing === "all",
            onSave: (typed) => review.answer(question, editing, typed),
            onCancel: () => setEditing(null),
          }),
    ),
    panel(
      { title: "Its row" },
      question.row
        ? dl(
            { class: "clean-row", tabIndex: 0 },
            question.row.map(([title, cell]) =>
              div(
                { class: classes(title === column && "warning") },
                dt({ class: "clean-line muted", title }, title),
                dd({ class: "clean-wrap" }, value(title === column ? seen : cell)),
              ),
            ),
          )
        : p({ class: "padded muted" }, "The row is no longer in its source."),
    ),
  );
}

/** @param {{ question: Question, isForAll: boolean, onSave: (value: Cell) => void, onCancel: () => void }} props */
function Editor({ question, isForAll, onSave, onCancel }) {
  const { column_name: column, current_value: seen } = question;
  const offered = question.confidence === null ? seen : question.suggestion;
  // It is NULL only until something is typed, since a box cannot tell NULL from an empty text.
  const [typed, setTyped] = useState(offered);
  const box = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  useLayoutEffect(() => {
    box.current?.focus();
    box.current?.select();
  }, []);
  const alike = useRows(
    isForAll
      ? sql`SELECT count(*) AS cells FROM ${name(question.schema_name, question.table_name)}
          WHERE ${name(column)} ${seen === null ? sql`IS NULL` : sql`= ${seen}`}`
      : null,
    { cells: as.number },
  ).value?.[0];
  return form(
    {
      class: "stack clean-editor",
      onSubmit: (event) => {
        event.preventDefault();
        onSave(typed);
      },
      onKeyDown: (event) => event.key === "Escape" && onCancel(),
    },
    label(
      {},
      span(
        {},
        isForAll
          ? [
              "New value for ",
              alike ? `the ${count(alike.cells, "cell")}` : "all cells",
              " with ",
              oldValue(seen),
            ]
          : "New value",
      ),
      textarea({
        ref: box,
        rows: 1,
        value: typed ?? "",
        placeholder: typed === null ? "NULL" : "empty",
        onInput: (event) => setTyped(event.currentTarget.value),
        onKeyDown: (event) => {
          if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
            event.preventDefault();
            if (!event.repeat) {
              onSave(typed);
            }
          }
        },
      }),
    ),
    div(
      { class: "row commands" },
      button(
        { type: "submit", class: "primary", "data-action": true },
        kbd({ "aria-hidden": true }, "Enter"),
        "Save",
      ),
      button({ type: "button", "data-action": true, onClick: () => onSave(null) }, "Set to NULL"),
      button(
        { type: "button", class: "quiet", onClick: onCancel },
        kbd({ "aria-hidden": true }, "Esc"),
        "Cancel",
      ),
    ),
  );
}
