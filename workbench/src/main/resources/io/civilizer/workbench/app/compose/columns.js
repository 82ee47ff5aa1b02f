/** One box that finds a column of any table, and follows references. */
/** @import { Table } from "app/base/sql.js" */

import { as, useRows } from "app/base/data.js";
import { number } from "app/base/format.js";
import { a, button, div, input, kbd, li, p, span, ul } from "app/base/html.js";
import { ENDS, FOREIGN_KEYS } from "app/base/linkage.js";
import { useListBox } from "app/base/listbox.js";
import { href } from "app/base/route.js";
import { idOf, name, namesIn, sql } from "app/base/sql.js";
import { empty, whenLoaded } from "app/base/states.js";
import { iconButton } from "app/base/widgets.js";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";

const MOST_SHOWN = 60;

/**
 * @typedef {Table & { column: string, type: string, id: string, tableId: string, text: string, target?: Table }} Candidate
 * @typedef {{ attribute: string, title: string, target: Table }} Step a reference that was followed
 */

/** Every indexed column, with the table that it refers to, and the tables that each table is linked with. */
function useCandidates() {
  const columns = useRows(
    sql`SELECT schema_name AS "schema", table_name AS "table", column_name AS "column", data_type AS "type" FROM linkage.columns`,
    { schema: as.text, table: as.text, column: as.text, type: as.text },
  );
  const keys = useRows(FOREIGN_KEYS, ENDS);
  const value = useMemo(() => {
    /** @type {Map<string, Table | undefined>} */
    const targets = new Map();
    const links = (keys.value ?? []).map((key) => {
      const from = { schema: key.from_schema, table: key.from_table };
      const to = { schema: key.to_schema, table: key.to_table };
      const own = namesIn(key.from_columns);
      for (const column of own) {
        const id = idOf(from, column);
        // A key of the column alone goes before one that it is a part of.
        if (!targets.has(id) || own.length === 1) {
          targets.set(id, to);
        }
      }
      return [idOf(from), idOf(to)];
    });
    /** @type {Candidate[] | undefined} */
    const all = columns.value?.map((column) => {
      const id = idOf(column, column.column);
      const text = `${column.schema}.${column.table}.${column.column}`.toLowerCase();
      return { ...column, id, tableId: idOf(column), text, target: targets.get(id) };
    });
    return all && keys.value && { all, links };
  }, [columns.value, keys.value]);
  return { ...(keys.error ? keys : columns), value, isCut: columns.isCut };
}

/**
 * Those that hold each word: by how well their own name fits, and then by how near they are to the picked ones.
 * @param {{ all: Candidate[], links: string[][] }} known
 * @param {string} typed
 * @param {string[]} chosen
 * @param {Step | undefined} step
 */
function search({ all, links }, typed, chosen, step) {
  const words = typed.toLowerCase().match(/[^\s.]+/g) ?? [];
  const last = words.at(-1);
  const own = new Set(all.filter(({ id }) => chosen.includes(id)).map(({ tableId }) => tableId));
  const linked = new Set(links.filter((ends) => ends.some((end) => own.has(end))).flat());
  const within = step && idOf(step.target);
  const rank = (/** @type {Candidate} */ { column, table, tableId }) => {
    const at = last ? column.toLowerCase().indexOf(last) : 0;
    const fit = column.toLowerCase() === last ? 0 : at === 0 ? 1 : at > 0 ? 2 : 3;
    const isNamed = words.slice(0, -1).includes(table.toLowerCase());
    return fit * 6 + (isNamed ? 0 : 3) + (own.has(tableId) ? 0 : linked.has(tableId) ? 1 : 2);
  };
  return all
    .filter(
      (each) =>
        (!within || each.tableId === within) && words.every((word) => each.text.includes(word)),
    )
    .map((each) => ({ each, rank: rank(each) }))
    .sort((one, other) => one.rank - other.rank)
    .map(({ each }) => each);
}

/**
 * The arrows move, Enter picks, and `->` follows the reference at hand.
 * @param {{ chosen: string[], onChoose: (attribute: string) => void }} props
 */
export function ColumnSearch({ chosen, onChoose }) {
  const [typed, setTyped] = useState("");
  const [steps, setSteps] = useState(/** @type {Step[]} */ ([]));
  const box = useRef(/** @type {HTMLInputElement | null} */ (null));
  const known = useCandidates();
  const step = steps.at(-1);
  // Half an arrow leaves the list as it is.
  const words = typed.replace(/\s*-$/, "");
  const found = useMemo(
    () => (known.value ? search(known.value, words, chosen, step) : []),
    [known.value, words, chosen.join(), step],
  );
  const shown = found.slice(0, MOST_SHOWN);
  const options = useListBox(shown.length);
  const { place, setPlace } = options;
  useEffect(() => box.current?.focus(), []);

  const attributeOf = (/** @type {Candidate} */ { id, column }) =>
    step ? `${step.attribute} -> ${name(column).text}` : id;
  /** @param {Step[]} next */
  const restart = (next) => {
    setSteps(next);
    setTyped("");
    setPlace(0);
    box.current?.focus();
  };
  /** @param {Candidate} candidate */
  const pick = (candidate) => {
    if (!chosen.includes(attributeOf(candidate))) {
      onChoose(attributeOf(candidate));
    }
    restart([]);
  };
  /** @param {Candidate | undefined} candidate */
  const follow = (candidate) =>
    candidate?.target &&
    restart([
      ...steps,
      { attribute: attributeOf(candidate), title: candidate.column, target: candidate.target },
    ]);

  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    options.move(event);
    const current = shown[place];
    const isArrow =
      event.key === ">"
        ? typed.endsWith("-")
        : event.key === "ArrowRight" && box.current?.selectionStart === typed.length;
    if (event.key === "Enter" && current) {
      pick(current);
    } else if (isArrow && current?.target) {
      follow(current);
    } else if (event.key === "Escape" || (event.key === "Backspace" && !typed)) {
      restart(event.key === "Escape" ? [] : steps.slice(0, -1));
    } else {
      return;
    }
    event.preventDefault();
  };
  return div(
    { class: "compose-search" },
    step &&
      div(
        { class: "compose-steps" },
        span(
          { class: "grow" },
          [...steps.map(({ title }) => title), step.target.table].join(" → "),
        ),
        iconButton("close", "Stop following", () => restart([])),
      ),
    input({
      ref: box,
      ...options.box,
      placeholder: step ? `Find a column of ${step.target.table}` : "Find a column",
      "aria-label": "Find a column",
      value: typed,
      onKeyDown,
      onInput: ({ currentTarget: { value } }) => {
        setTyped(value);
        setPlace(value.replace(/\s*-$/, "").trim() === words.trim() ? place : 0);
      },
    }),
    whenLoaded(known, ({ all }) =>
      all.length === 0
        ? empty(
            "Nothing is indexed",
            "Compose finds its joins in the index.",
            a({ class: "button", href: href("sources") }, "Sources"),
          )
        : ul(
            { ...options.list, "aria-label": "Columns of all tables" },
            shown.map((each, at) =>
              li(
                {
                  key: each.id,
                  ...options.option(at),
                  "aria-label": each.id,
                  "aria-disabled": chosen.includes(attributeOf(each)),
                  title: `${each.id} (${each.type})`,
                  onClick: () => pick(each),
                },
                span({}, each.column),
                span(
                  { class: "muted grow compose-place" },
                  span({}, `${each.schema}.${each.table}`),
                ),
                each.target &&
                  button(
                    {
                      type: "button",
                      class: "quiet",
                      tabIndex: -1,
                      title: `Follow to ${each.target.table}`,
                      "aria-label": `Follow ${each.column} to ${each.target.table}`,
                      onClick: (event) => {
                        event.stopPropagation();
                        follow(each);
                      },
                    },
                    "→",
                  ),
              ),
            ),
          ),
    ),
    known.value &&
      known.value.all.length > 0 &&
      p(
        { class: "muted", role: "status" },
        found.length === 0
          ? "No column has that name. "
          : found.length > shown.length &&
              `Type to find the other ${number(found.length - shown.length)}. `,
        known.isCut && `Only the first ${number(known.value.all.length)} columns are searched. `,
        kbd({}, "->"),
        " follows a reference.",
      ),
  );
}
