/** What the user typed and the server did not take, beside the value that the cell holds now. */
/** @import { Column } from "app/base/facts.js" */
/** @import { Table } from "app/base/sql.js" */
/** @import { Edit, Refusal } from "app/table/repairs.js" */
import { useLoaded } from "app/base/data.js";
import { button, div, label, p, span, textarea } from "app/base/html.js";
import { Failure } from "app/base/server.js";
import { failed, whenLoaded } from "app/base/states.js";
import { Dialog, value } from "app/base/widgets.js";
import { isSaveKey, withBreaksOf } from "app/table/editor.js";
import { loadRow } from "app/table/rows.js";
import { h } from "preact";
import { useState } from "preact/hooks";

const CONFLICT = "40001";

/** @param {{ table: Table, columns: Column[], refusal: Refusal, send: (edit: Edit) => Promise<void>, onClose: () => void }} props */
export function RefusalDialog({ table, columns, refusal, send, onClose }) {
  const { key, column } = refusal;
  const [mine, setMine] = useState(refusal.value);
  const [failure, setFailure] = useState(refusal.failure);
  const [hasConflict, setHasConflict] = useState(failure.state === CONFLICT);
  const [isBusy, setBusy] = useState(false);
  const now = useLoaded(hasConflict ? key : null, (signal) =>
    loadRow(table, key, columns.length, signal),
  );
  const theirs = now.value?.[columns.findIndex(({ name }) => name === column.name)];
  // Only a value that the user has been shown may be replaced.
  const seen = hasConflict ? theirs : refusal.seen;
  const save = () => {
    if (seen !== undefined && !isBusy) {
      setBusy(true);
      send({ key, column, seen, value: mine }).then(onClose, (thrown) => {
        setBusy(false);
        setFailure(Failure.of(thrown));
        setHasConflict(hasConflict || Failure.of(thrown).state === CONFLICT);
      });
    }
  };
  return h(
    Dialog,
    { title: hasConflict ? "This cell has changed" : "The value was not saved", onClose },
    div(
      { class: "stack rows-refusal" },
      failed(failure.message),
      hasConflict &&
        whenLoaded(now, () =>
          theirs === undefined
            ? p({}, "The row has changed in its source. Copy your value, and edit the row again.")
            : div(
                { role: "group", "aria-label": "Their value" },
                span({ class: "muted" }, `Their value of ${column.name}`),
                p({}, value(theirs)),
              ),
        ),
      label(
        {},
        span({ class: "muted" }, `Your value of ${column.name}`),
        textarea({
          autofocus: true,
          spellcheck: false,
          placeholder: mine === null ? "NULL" : undefined,
          value: mine?.replace(/\r\n?/g, "\n") ?? "",
          onInput: (event) => setMine(withBreaksOf(refusal.value, event.currentTarget.value)),
          onKeyDown: (event) => {
            // A second Enter, typed ahead, must not overrule the other person.
            if (isSaveKey(event)) {
              event.preventDefault();
              if (!hasConflict) {
                save();
              }
            }
          },
        }),
      ),
      div(
        { class: "row" },
        button({ type: "button", onClick: onClose }, hasConflict ? "Keep theirs" : "Discard"),
        button(
          {
            type: "button",
            class: "primary",
            "data-action": true,
            "aria-busy": isBusy,
            disabled: seen === undefined,
            onClick: save,
          },
          hasConflict ? "Use mine" : "Save",
        ),
      ),
    ),
  );
}
