/** Choosing a table, among a thousand too. */
/** @import { Table } from "app/base/sql.js" */

import { number } from "app/base/format.js";
import { button, div, input, li, p, span, ul } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { useAllTables } from "app/base/linkage.js";
import { useListBox } from "app/base/listbox.js";
import { idOf } from "app/base/sql.js";
import { empty, whenLoaded } from "app/base/states.js";
import { Dialog, tableName } from "app/base/widgets.js";
import { Fragment, h } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const MOST_SHOWN = 200;

/**
 * A box to type in, over the tables that match. The arrows move, and Enter chooses.
 * @param {{ onChoose: (table: Table) => void }} props
 */
export function TableChoice({ onChoose }) {
  const [typed, setTyped] = useState("");
  const box = useRef(/** @type {HTMLInputElement | null} */ (null));
  const tables = useAllTables();
  const words = typed.toLowerCase().split(/\s+/);
  const found = (tables.value ?? []).filter((table) =>
    words.every((word) => `${table.schema}.${table.table}`.toLowerCase().includes(word)),
  );
  const shown = found.slice(0, MOST_SHOWN);
  const options = useListBox(shown.length);
  const { place, setPlace } = options;
  // After a dialog around it has opened.
  useLayoutEffect(() => queueMicrotask(() => box.current?.focus()), []);

  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    options.move(event);
    const chosen = shown[place];
    if (event.key === "Enter" && chosen) {
      event.preventDefault();
      onChoose(chosen);
    }
  };
  return div(
    { class: "table-choice" },
    input({
      ref: box,
      ...options.box,
      placeholder: "Find a table",
      "aria-label": "Find a table",
      value: typed,
      onKeyDown,
      onInput: (event) => {
        setTyped(event.currentTarget.value);
        setPlace(0);
      },
    }),
    whenLoaded(tables, (all) =>
      all.length === 0
        ? empty("No tables yet", "They appear here once a source has been added.")
        : ul(
            { ...options.list, "aria-label": "Tables" },
            shown.map((table, at) =>
              li(
                {
                  key: idOf(table),
                  ...options.option(at),
                  onClick: () => onChoose(table),
                },
                tableName(table),
              ),
            ),
          ),
    ),
    found.length === 0 &&
      Boolean(tables.value?.length) &&
      p({ class: "muted" }, "No table has that name."),
    found.length > shown.length &&
      p({ class: "muted" }, `Type to find the other ${number(found.length - shown.length)}.`),
  );
}

/**
 * A button that shows the chosen table, and lets the user choose another.
 * @param {{ table: Table | null, onChoose: (table: Table) => void, label?: string }} props
 */
export function TablePicker({ table, onChoose, label = "Choose a table" }) {
  const [isOpen, setOpen] = useState(false);
  return h(
    Fragment,
    null,
    button(
      {
        type: "button",
        class: "picker",
        title: label,
        "aria-haspopup": "dialog",
        onClick: () => setOpen(true),
      },
      span({}, table ? tableName(table) : label),
      icon("down"),
    ),
    isOpen &&
      h(
        Dialog,
        { title: label, onClose: () => setOpen(false) },
        h(TableChoice, {
          onChoose: (chosen) => {
            setOpen(false);
            onChoose(chosen);
          },
        }),
      ),
  );
}
