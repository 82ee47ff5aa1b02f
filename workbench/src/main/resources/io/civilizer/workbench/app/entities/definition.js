/** Making an entity, and dropping one. */
/** @import { Table } from "app/base/sql.js" */
import { act, useSubmission } from "app/base/actions.js";
import { count } from "app/base/format.js";
import { button, div, form, input, label, li, p, span, ul } from "app/base/html.js";
import { TableChoice } from "app/base/picker.js";
import { go, href } from "app/base/route.js";
import { mayAct } from "app/base/server.js";
import { idOf, sql } from "app/base/sql.js";
import { failed } from "app/base/states.js";
import { ActionButton, Dialog, iconButton } from "app/base/widgets.js";
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";

/** @param {{ tables: Table[], label: string }} props */
export function NewEntityButton({ tables, label }) {
  const [isOpen, setOpen] = useState(false);
  return mayAct()
    ? h(
        Fragment,
        null,
        button(
          { type: "button", class: "primary", "data-action": true, onClick: () => setOpen(true) },
          label,
        ),
        isOpen &&
          h(
            Dialog,
            { title: "New entity", onClose: () => setOpen(false) },
            h(EntityForm, { first: tables }),
          ),
      )
    : null;
}

/** @param {{ first: Table[] }} props */
function EntityForm({ first }) {
  const [tables, setTables] = useState(first);
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  const { submit, isBusy, failure } = useSubmission();
  const name =
    typed ??
    (tables[0]?.table ?? "")
      .toLowerCase()
      .replace(/[^\p{L}\p{Nd}_]+/gu, "_")
      .replace(/^(?=\p{Nd})/u, "_");
  const without = (/** @type {Table} */ table) =>
    tables.filter((other) => idOf(other) !== idOf(table));

  /** @param {Event} event */
  const onSubmit = async (event) => {
    event.preventDefault();
    const action = sql`CALL create_entity(${name}, ${tables.map((table) => idOf(table)).join(", ")})`;
    if (await submit(action, (rows) => `Made ${name}, with ${count(rows, "golden row")}.`)) {
      go(href("entities", { entity: name }));
    }
  };
  return form(
    { class: "stack entity-form", onSubmit },
    p(
      { class: "muted" },
      "Choose the tables whose rows describe the same things. One table has its duplicates merged.",
    ),
    h(TableChoice, { onChoose: (table) => setTables([...without(table), table]) }),
    ul(
      { class: "row", "aria-label": "Chosen tables" },
      tables.map((table) =>
        li(
          { key: idOf(table) },
          span({}, `${table.schema}.${table.table}`),
          iconButton("close", `Remove ${table.schema}.${table.table}`, () =>
            setTables(without(table)),
          ),
        ),
      ),
    ),
    label(
      {},
      "Name",
      input({
        type: "text",
        required: true,
        value: name,
        onInput: (event) => setTyped(event.currentTarget.value),
      }),
    ),
    failure && failed(failure.message),
    div(
      { class: "row" },
      span({ class: "grow muted", role: "status" }, isBusy && "Matching the records…"),
      button(
        {
          type: "submit",
          class: "primary",
          disabled: tables.length === 0,
          "aria-busy": isBusy,
          "data-action": true,
        },
        "Make the entity",
      ),
    ),
  );
}

/** @param {{ entity: string }} props */
export function DropButton({ entity }) {
  const run = async () => {
    if (
      await act(
        sql`CALL drop_entity(${entity})`,
        () => `Dropped ${entity}. Its tables are untouched.`,
      )
    ) {
      go(href("entities"));
      document.querySelector("main")?.focus();
    }
  };
  return h(ActionButton, { run, kind: "quiet", label: `Drop ${entity}` }, "Drop");
}
