/** What stands in the place of a statement's result while it runs, and when it has failed. */
/** @import { Fault } from "app/base/server.js" */
/** @import { Editor } from "app/sql/editor.js" */
/** @import { Statement } from "app/sql/tokens.js" */
import { button, div, p, span } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** @param {number} millis */
export function duration(millis) {
  return millis < 1000 ? `${Math.round(millis)} ms` : `${(millis / 1000).toFixed(1)} s`;
}

/** @param {{ text: string, onCancel: (millis: number) => void }} props */
export function Waiting({ text, onCancel }) {
  const start = useRef(performance.now());
  const [millis, setMillis] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setMillis(performance.now() - start.current), 100);
    return () => clearInterval(timer);
  }, []);
  return div(
    { class: "loading" },
    span({ class: "spinner" }),
    span({ role: "status" }, `${text}…`),
    span({ class: "sql-elapsed", role: "timer" }, `${(millis / 1000).toFixed(1)} s`),
    button(
      { type: "button", onClick: () => onCancel(performance.now() - start.current) },
      "Cancel",
    ),
  );
}

/**
 * Marks its place in the editor while it is shown.
 * @param {{ fault: Fault, statement: Statement, editor: Editor }} props
 */
export function FaultNote({ fault, statement, editor }) {
  const place = editor.locate(statement, fault);
  // The server counts from the statement's start, and the reader from the editor's.
  const message = place
    ? fault.message.replace(
        `line ${fault.position?.line}, column ${fault.position?.column}`,
        `line ${place.line}, column ${place.column}`,
      )
    : fault.message;
  useLayoutEffect(() => {
    editor.mark(place && { ...place, message });
    return () => editor.mark(null);
  }, [fault]);
  return div(
    { class: "callout bad", role: "alert" },
    icon("warning"),
    p({}, message),
    place &&
      button(
        { type: "button", onClick: () => editor.focus(editor.locate(statement, fault)?.from) },
        `Go to line ${place.line}`,
      ),
  );
}
