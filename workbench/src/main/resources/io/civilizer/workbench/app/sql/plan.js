/** Shows what `EXPLAIN` says: which part of a query runs where. */
/** @import { RunProps } from "app/sql/results.js" */
import { useResult } from "app/base/data.js";
import { button, code, div, li, span, strong, ul } from "app/base/html.js";
import { Sql } from "app/base/sql.js";
import { warned } from "app/base/states.js";
import { badge } from "app/base/widgets.js";
import { FaultNote, Waiting } from "app/sql/progress.js";
import { isExplain } from "app/sql/tokens.js";
import { Fragment, h } from "preact";
import { useMemo, useState } from "preact/hooks";

/** @typedef {{ text: string, depth: number, steps: Step[] }} Step */

/** @param {RunProps} props */
export function Plan({ statement, editor, onCancel }) {
  const [isMeasured, setMeasured] = useState(false);
  const isTyped = isExplain(statement.text);
  const prefix = isTyped ? "" : `EXPLAIN ${isMeasured ? "ANALYZE " : ""}`;
  const { value, error, isLoading } = useResult(new Sql(prefix + statement.text));
  const fault = useMemo(() => {
    const at = error?.position;
    if (!error || at?.line !== 1) {
      return error;
    }
    const column = at.column - prefix.length;
    const message = error.message.replace(
      `line 1, column ${at.column}`,
      `line 1, column ${column}`,
    );
    return { message, state: error.state, position: { line: 1, column } };
  }, [error]);
  return h(
    Fragment,
    null,
    !isTyped &&
      div(
        { class: "sql-tools" },
        span(
          { class: "muted grow" },
          isMeasured
            ? "The rows that each source sent in a real run."
            : "Each fragment runs in a source, and the engine does the rest.",
        ),
        button(
          { type: "button", onClick: () => setMeasured(!isMeasured) },
          isMeasured ? "Show the estimates" : "Run and measure",
        ),
      ),
    isLoading && h(Waiting, { text: isMeasured ? "Measuring" : "Planning", onCancel }),
    fault && h(FaultNote, { fault, statement, editor }),
    value && warned(value.warnings),
    value &&
      div(
        { class: "sql-plan", role: "group", "aria-label": "Plan", tabIndex: 0 },
        outline(nested(value.rows.map(([line]) => line ?? ""))),
      ),
  );
}

/** @param {string[]} lines */
function nested(lines) {
  /** @type {Step} */
  const root = { text: "", depth: -1, steps: [] };
  let open = [root];
  for (const line of lines) {
    const step = { text: line.trimStart(), depth: line.search(/\S/), steps: [] };
    open = open.filter(({ depth }) => depth < step.depth);
    (open.at(-1) ?? root).steps.push(step);
    open.push(step);
  }
  return root.steps;
}

/**
 * Only the emphasis depends on a line's wording. All of its text is shown.
 * @param {Step[]} steps
 * @returns {import("preact").VNode}
 */
function outline(steps) {
  return ul(
    {},
    steps.map(({ text, depth, steps: inner }) => {
      const [, body = text, size] = text.match(/^(.*) \[((?:about|moved) [\d,]+ rows?)\]$/s) ?? [];
      const [, title, detail = body] =
        body.match(
          depth === 0 ? /^(.*?):(?: (.*)|$)/s : /^(Fragment \d+|Shared part \d+|\S+) *(.*)/s,
        ) ?? [];
      return li(
        {},
        div(
          { class: "sql-step" },
          title && strong({}, title),
          size && badge(size, size.startsWith("moved") ? "accent" : undefined),
          title ? !body.endsWith(`${title}:`) && detail && code({}, detail) : body,
        ),
        inner.length > 0 && outline(inner),
      );
    }),
  );
}
