/** Making an entity, and dropping one. */
/** @import { Table } from "app/base/sql.js" */
import { act, perform, tellChange } from "app/base/actions.js";
import { count } from "app/base/format.js";
import { button, div, form, input, label, li, p, span, ul } from "app/base/html.js";
import { TableChoice } from "app/base/picker.js";
import { go, href } from "app/base/route.js";
import { Failure, mayAct } from "app/base/server.js";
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
  const [state, setState] = useState(/** @type {{ isBusy?: boolean, error?: string }} */ ({}));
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
    if (state.isBusy) {
      return;
    }
    setState({ isBusy: true });
    const from = location.hash;
    try {
      const change = await perform(
        sql`CALL create_entity(${name}, ${tables.map((table) => idOf(table)).join(", ")})`,
      );
      tellChange(change, `Made ${name}, with ${count(change.changed, "golden row")}.`);
      if (location.hash === from) {
        go(href("entities", { entity: name }));
      }
    } catch (thrown) {
      setState({ error: Failure.of(thrown).message });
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
    state.error && failed(state.error),
    div(
      { class: "row" },
      span({ class: "grow muted", role: "status" }, state.isBusy && "Matching the records…"),
      button(
        {
          type: "submit",
          class: "primary",
          disabled: tables.length === 0,
          "aria-busy": state.isBusy,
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
