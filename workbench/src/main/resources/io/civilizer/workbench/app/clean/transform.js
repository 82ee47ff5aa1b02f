/** Writing a transform, with a preview that follows the typing. */
/** @import { Column } from "app/base/facts.js" */
/** @import { Table } from "app/base/sql.js" */
import { act } from "app/base/actions.js";
import { as, useRows } from "app/base/data.js";
import { count, number } from "app/base/format.js";
import { div, input, label, option, p, select, span } from "app/base/html.js";
import { list, useLimit } from "app/base/list.js";
import { go, hrefWith, useRoute } from "app/base/route.js";
import { idOf, joined, name, sql } from "app/base/sql.js";
import { failed, loading, warned } from "app/base/states.js";
import { ActionButton, badge, panel } from "app/base/widgets.js";
import { newValue, oldValue } from "app/clean/parts.js";
import { h } from "preact";
import { useEffect, useState } from "preact/hooks";

const TYPING_PAUSE_MILLIS = 300;

const CHANGE = {
  old_value: as.cell,
  new_value: as.cell,
  row_count: as.number,
  fails: as.flag,
  changed: as.number,
  failed: as.number,
};

/**
 * A text of the address that is being typed. The address follows once the typing pauses.
 * @param {string} key
 */
function useTyped(key) {
  const settled = useRoute().choices.get(key) ?? "";
  const [draft, setDraft] = useState(/** @type {string | null} */ (null));
  useEffect(() => {
    const timer = setTimeout(() => {
      if (draft !== null) {
        go(hrefWith({ [key]: draft || null }), { replace: true });
        setDraft((latest) => (latest === draft ? null : latest));
      }
    }, TYPING_PAUSE_MILLIS);
    return () => clearTimeout(timer);
  }, [draft]);
  return { settled: settled.trim(), shown: draft ?? settled, isTyping: draft !== null, setDraft };
}

/** @param {{ table: Table, columns: Column[] }} props */
export function TransformForm({ table, columns }) {
  const column =
    useRoute().choices.get("column") ??
    (columns.find(({ type }) => type === "VARCHAR") ?? columns[0])?.name ??
    "";
  const expression = useTyped("expression");
  const condition = useTyped("condition");
  const { limit, more } = useLimit(50);
  const rule = joined([
    idOf(table, column),
    expression.settled,
    ...(condition.settled ? [sql`condition => ${condition.settled}`] : []),
  ]);
  const preview = useRows(
    expression.settled
      ? sql`SELECT *, sum(CASE WHEN fails THEN 0 ELSE row_count END) OVER () AS changed,
          sum(CASE WHEN fails THEN row_count ELSE 0 END) OVER () AS failed
          FROM preview_transform(${rule}) ORDER BY fails DESC, row_count DESC, old_value`
      : null,
    CHANGE,
    { limit, keep: true },
  );
  const isBehind = preview.isLoading || expression.isTyping || condition.isTyping;
  const rows = preview.value;
  const make = async () => {
    if (await act(sql`CALL transform(${rule})`, () => "Made the rule.")) {
      go(hrefWith({ expression: null, condition: null }), { replace: true });
    }
  };
  /**
   * @param {string} title
   * @param {ReturnType<typeof useTyped>} text
   * @param {string} placeholder
   */
  const field = (title, text, placeholder) =>
    label(
      {},
      span({ class: "muted" }, title),
      input({
        type: "text",
        spellcheck: false,
        autocomplete: "off",
        placeholder,
        value: text.shown,
        onInput: (event) => text.setDraft(event.currentTarget.value),
      }),
    );
  return panel(
    { title: "New transform" },
    div(
      { class: "clean-form" },
      label(
        {},
        span({ class: "muted" }, "Column"),
        select(
          {
            value: column,
            onChange: (event) =>
              go(hrefWith({ column: event.currentTarget.value }), { replace: true }),
          },
          columns.map((each) => option({ value: each.name }, each.name)),
        ),
      ),
      field("Becomes", expression, `trim(${name(column).text})`),
      field("Only where", condition, "all rows"),
      h(
        ActionButton,
        { kind: "primary", isDisabled: isBehind || !rows, run: make },
        "Make the rule",
      ),
    ),
    warned(preview.warnings),
    preview.error
      ? failed(preview.error.message)
      : rows
        ? div(
            { class: "clean-preview", "aria-busy": isBehind },
            p({ class: "clean-note", role: "status" }, totals(rows[0])),
            rows.length > 0 &&
              list(rows, (row) => joined([row.old_value, row.new_value, row.fails]).text, [
                { title: "Now", show: (row) => oldValue(row.old_value, row.new_value) },
                {
                  title: "After",
                  show: (row) => (row.fails ? badge("fails", "warning") : newValue(row.new_value)),
                },
                { title: "Cells", kind: "number", show: (row) => number(row.row_count) },
              ]),
            more(preview.isCut),
          )
        : preview.isLoading
          ? loading("Trying it")
          : p(
              { class: "clean-note muted" },
              "Write an SQL expression over the columns of one row. What it would change appears here.",
            ),
  );
}

/** @param {{ changed: number, failed: number }} sums */
function totals({ changed, failed } = { changed: 0, failed: 0 }) {
  const changes = changed > 0 ? `It changes ${count(changed, "cell")}.` : "It changes no cell now.";
  return failed > 0
    ? `${changes} It fails on ${number(failed)}, and leaves those as they are.`
    : changes;
}
