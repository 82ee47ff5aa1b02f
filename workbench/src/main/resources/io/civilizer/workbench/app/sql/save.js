/** Saves a query as a view. */
import { useSubmission } from "app/base/actions.js";
import { a, button, div, form, input, label, p, pre, span } from "app/base/html.js";
import { hrefOf } from "app/base/route.js";
import { mayAct } from "app/base/server.js";
import { idOf, name, sql } from "app/base/sql.js";
import { failed, warned } from "app/base/states.js";
import { Dialog } from "app/base/widgets.js";
import { Fragment, h } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** @import { Sql } from "app/base/sql.js" */

const NAME_TAKEN = "42710";

/** @param {{ query: Sql }} props */
export function SaveViewButton({ query }) {
  const [isOpen, setOpen] = useState(false);
  return h(
    Fragment,
    null,
    mayAct() &&
      button(
        {
          type: "button",
          "aria-haspopup": "dialog",
          "data-action": true,
          onClick: () => setOpen(true),
        },
        "Save as view",
      ),
    isOpen && h(SaveDialog, { query, onClose: () => setOpen(false) }),
  );
}

/** @param {{ query: Sql, onClose: () => void }} props */
function SaveDialog({ query, onClose }) {
  const [typed, setTyped] = useState("");
  const [isStored, setStored] = useState(false);
  const [isSaved, setSaved] = useState(false);
  const { submit, isBusy, failure, forgetFailure } = useSubmission();
  const link = useRef(/** @type {HTMLAnchorElement | null} */ (null));
  useLayoutEffect(() => link.current?.focus(), [isSaved]);
  const view = { schema: "workspace", table: typed.trim() };
  const isTaken = failure?.state === NAME_TAKEN;

  const save = async (/** @type {boolean} */ replaces) => {
    const verb = sql`CREATE${replaces ? sql` OR REPLACE` : sql``}${isStored ? sql` MATERIALIZED` : sql``}`;
    const action = sql`${verb} VIEW ${name(view.table)} AS\n${query}`;
    if (await submit(action, () => `Saved the view ${idOf(view)}.`)) {
      setSaved(true);
    }
  };
  const saved = div(
    { class: "stack" },
    p({}, `The query is now the view ${idOf(view)}.`),
    div(
      { class: "row" },
      div({ class: "grow" }),
      button({ type: "button", onClick: onClose }, "Stay here"),
      a({ ref: link, class: "button primary", href: hrefOf("table", view) }, "Open the view"),
    ),
  );
  const asking = form(
    {
      class: "stack",
      onSubmit: (event) => {
        event.preventDefault();
        save(false);
      },
    },
    div({ class: "sql-text" }, pre({ class: "sql-saved", tabIndex: 0 }, query.text)),
    label(
      {},
      "Name",
      input({
        type: "text",
        value: typed,
        required: true,
        pattern: ".*\\S.*",
        autofocus: true,
        readOnly: isBusy,
        onInput: (event) => {
          setTyped(event.currentTarget.value);
          forgetFailure();
        },
      }),
    ),
    div(
      { class: "sql-choices" },
      label(
        {},
        input({ type: "checkbox", checked: isStored, onChange: () => setStored(!isStored) }),
        "Materialized",
        span({ class: "muted" }, "Stores the rows, until it is refreshed"),
      ),
    ),
    isTaken
      ? div(
          { role: "alert" },
          warned([`The view ${idOf(view)} exists. Type another name, or replace it.`]),
        )
      : failure && failed(failure.message),
    div(
      { class: "row" },
      div({ class: "grow" }),
      isTaken &&
        button({ type: "button", class: "danger", onClick: () => save(true) }, "Replace it"),
      button({ type: "submit", class: "primary", "aria-busy": isBusy }, "Save"),
    ),
  );
  return h(Dialog, { title: "Save as a view", onClose }, isSaved ? saved : asking);
}
