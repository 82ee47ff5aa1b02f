/** The small parts that screens share. Those with capitals are components, to be given to `h`. */
/** @import { ComponentChildren } from "preact" */
/** @import { Cell } from "app/base/facts.js" */
/** @import { IconName } from "app/base/icons.js" */
/** @import { Sql, Table } from "app/base/sql.js" */
import { isReport } from "app/base/facts.js";
import { percent } from "app/base/format.js";
import {
  a,
  button,
  classes,
  dialog,
  div,
  h1,
  h2,
  header,
  nav,
  pre,
  section,
  span,
} from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { href } from "app/base/route.js";
import { mayAct } from "app/base/server.js";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

/**
 * The bar at the top of a screen.
 * @param {ComponentChildren} title
 * @param {...ComponentChildren} tools
 */
export function heading(title, ...tools) {
  return header({ class: "heading" }, h1({}, title), ...tools);
}

/**
 * @param {{ title: string, tools?: ComponentChildren }} head
 * @param {...ComponentChildren} content
 */
export function panel({ title, tools }, ...content) {
  return section(
    { class: "panel", "aria-label": title },
    header({}, h2({}, title), tools),
    ...content,
  );
}

/**
 * Links to the views of one screen.
 * @param {{ label: string, href: string, isCurrent: boolean }[]} views
 */
export function tabs(views) {
  return nav(
    { class: "tabs", "aria-label": "Views" },
    views.map((view) =>
      a({ href: view.href, "aria-current": view.isCurrent ? "page" : undefined }, view.label),
    ),
  );
}

/**
 * A cell's value, in which NULL, an empty text and spaces at the ends can be told apart.
 * @param {Cell} cell
 */
export function value(cell) {
  if (cell === null || cell === "") {
    return span({ class: "absent" }, cell === null ? "NULL" : "empty");
  }
  const core = cell.trim();
  const start = cell.length - cell.trimStart().length;
  const spaces = (/** @type {string} */ text) => text && span({ class: "spaces" }, text);
  return span(
    { class: "value" },
    spaces(cell.slice(0, start)),
    core,
    spaces(cell.slice(start + core.length)),
  );
}

/** @param {Table} table */
export function tableName({ schema, table }) {
  return [span({ class: "muted" }, `${schema}.`), table];
}

/**
 * @param {string} text
 * @param {"good" | "warning" | "bad" | "accent"} [tone]
 */
export function badge(text, tone) {
  return span({ class: classes("badge", tone) }, text);
}

/**
 * A share, such as cleanliness or confidence, as a bar and a figure.
 * @param {number} fraction
 * @param {"good" | "warning" | "bad" | "accent"} tone
 */
export function meter(fraction, tone = "accent") {
  return span(
    { class: `meter ${tone}` },
    span({ class: "track" }, span({ style: { width: `${fraction * 100}%` } })),
    percent(fraction),
  );
}

/**
 * Under one wrong cell in a hundred is good, and over one in twenty is bad.
 * @param {number} cleanliness
 */
export function toneOf(cleanliness) {
  return cleanliness >= 0.99 ? "good" : cleanliness >= 0.95 ? "warning" : "bad";
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => void} onClick
 */
export function iconButton(name, label, onClick) {
  return button(
    { type: "button", class: "quiet square", title: label, "aria-label": label, onClick },
    icon(name),
  );
}

/**
 * A button that changes the workspace. It is absent for those who may not, and takes no second
 * click while it works. Nor does a double click or a held key reach the one that takes its place.
 * @param {{ run: () => Promise<unknown>, kind?: "primary" | "quiet" | "danger", label?: string, isDisabled?: boolean, children?: ComponentChildren }} props
 */
export function ActionButton({ run, kind, label, isDisabled, children }) {
  const [isBusy, setBusy] = useState(false);
  const element = useRef(/** @type {HTMLButtonElement | null} */ (null));
  // Its action often takes it away, and the focus is then to stay in the screen.
  useLayoutEffect(() => {
    const shown = element.current;
    return () => {
      if (shown && shown === document.activeElement) {
        shown.closest("main")?.focus({ preventScroll: true });
      }
    };
  }, []);
  /** @param {MouseEvent} event */
  const onClick = (event) => {
    if (!isBusy && !isDisabled && event.detail < 2) {
      setBusy(true);
      run().finally(() => setBusy(false));
    }
  };
  return mayAct()
    ? button(
        {
          ref: element,
          type: "button",
          class: kind,
          "aria-label": label,
          "aria-busy": isBusy,
          // Unlike `disabled`, it keeps the focus.
          "aria-disabled": isDisabled,
          "data-action": true,
          onClick,
          onKeyDown: (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
        },
        children,
      )
    : null;
}

/**
 * A statement to copy, or to open in the editor.
 * @param {{ statement: Sql }} props
 */
export function SqlText({ statement }) {
  const [copied, setCopied] = useState("");
  const shown = useRef(/** @type {HTMLPreElement | null} */ (null));
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(statement.text);
      setCopied(statement.text);
    } catch {
      // A page may be refused the clipboard, and has none without HTTPS. Ctrl+C then does it.
      if (shown.current) {
        getSelection()?.selectAllChildren(shown.current);
      }
    }
  };
  return div(
    { class: "sql-text" },
    pre({ ref: shown }, statement.text),
    iconButton(copied === statement.text ? "check" : "copy", "Copy", copy),
    !isReport &&
      a(
        {
          class: "button quiet square",
          href: href("sql", { text: statement.text }),
          title: "Open in the editor",
          "aria-label": "Open in the editor",
        },
        icon("arrow"),
      ),
  );
}

/**
 * Modal while it is drawn. Escape closes it, and the focus goes back to where it was.
 * @param {{ title: string, onClose: () => void, children?: ComponentChildren }} props
 */
export function Dialog({ title, onClose, children }) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  useLayoutEffect(() => {
    const shown = element.current;
    shown?.showModal();
    return () => shown?.close();
  }, []);
  return dialog(
    { ref: element, "aria-labelledby": id, onClose },
    header({}, h2({ id }, title), iconButton("close", "Close", onClose)),
    children,
  );
}
