/** The box in which a cell's value is typed. */
/** @import { Cell } from "app/base/facts.js" */
import { button, div, span, textarea } from "app/base/html.js";
import { useLayoutEffect, useRef } from "preact/hooks";

/**
 * A text box turns every line break into \n. This gives the edited text its own breaks back: those
 * before and after the change as they were, and those within it like the first one.
 * @param {Cell} original
 * @param {string} edited
 */
export function withBreaksOf(original, edited) {
  const old = original?.match(/\r\n|./gsu) ?? [];
  const typed = [...edited];
  /**
   * @param {string | undefined} left
   * @param {string | undefined} right
   */
  const isSame = (left, right) => left?.replace(/\r\n?/, "\n") === right;
  const shorter = Math.min(old.length, typed.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && isSame(old[head], typed[head])) {
    head++;
  }
  while (head + tail < shorter && isSame(old.at(-1 - tail), typed.at(-1 - tail))) {
    tail++;
  }
  const lineBreak = original?.match(/\r\n?|\n/)?.[0] ?? "\n";
  return [
    ...old.slice(0, head),
    typed
      .slice(head, typed.length - tail)
      .join("")
      .replaceAll("\n", lineBreak),
    ...old.slice(old.length - tail),
  ].join("");
}

/**
 * Enter saves, and Shift+Enter breaks the line.
 * @param {KeyboardEvent} event
 */
export function isSaveKey(event) {
  return event.key === "Enter" && !event.shiftKey && !event.isComposing;
}

/**
 * To leave it saves, as in a spreadsheet.
 * @param {{ column: string, seen: Cell, onDone: (value: Cell, hasLeft?: boolean) => void }} props
 *     `onDone` gets `seen` if nothing has changed
 */
export function CellEditor({ column, seen, onDone }) {
  const box = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const { current: state } = useRef({ value: seen, isDone: false });
  useLayoutEffect(() => {
    if (box.current) {
      box.current.value = seen ?? "";
      box.current.focus({ preventScroll: true });
      box.current.select();
    }
    return () => {
      state.isDone = true;
    };
  }, []);
  /** @type {typeof onDone} */
  const finish = (value, hasLeft) => {
    if (!state.isDone) {
      state.isDone = true;
      onDone(value, hasLeft);
    }
  };
  return div(
    {
      class: "rows-editor",
      "data-action": true,
      onDblClick: (event) => event.stopPropagation(),
      onMouseDown: (event) => event.target !== box.current && event.preventDefault(),
      onKeyDown: (event) => event.key === "Escape" && !event.isComposing && finish(seen),
      onFocusOut: ({ currentTarget, relatedTarget }) => {
        const isInside = relatedTarget instanceof Node && currentTarget.contains(relatedTarget);
        // To switch to another window is not to leave.
        if (!isInside && document.hasFocus()) {
          finish(state.value, true);
        }
      },
    },
    textarea({
      ref: box,
      rows: 1,
      spellcheck: false,
      "aria-label": `New value of ${column}`,
      placeholder: seen === null ? "NULL" : undefined,
      onInput: (event) => {
        state.value = withBreaksOf(seen, event.currentTarget.value);
      },
      onKeyDown: (event) => {
        if (isSaveKey(event)) {
          event.preventDefault();
          finish(state.value);
        }
      },
    }),
    div(
      {},
      span({ class: "muted" }, "Enter saves"),
      button({ type: "button", class: "quiet", onClick: () => finish(null) }, "Set NULL"),
    ),
  );
}
