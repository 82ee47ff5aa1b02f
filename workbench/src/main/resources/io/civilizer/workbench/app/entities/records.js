/** Records side by side, with what differs marked. */
/** @import { ComponentChildren } from "preact" */
/** @import { Cell } from "app/base/facts.js" */
/** @import { Table } from "app/base/sql.js" */
import { a, classes, div, mark, span, table, tbody, td, th, thead, tr } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { hrefOf } from "app/base/route.js";
import { value } from "app/base/widgets.js";

/**
 * A record's value is undefined where its table has no such column.
 * @typedef {{ name: string, values: (Cell | undefined)[], chosen?: number, golden?: ComponentChildren }} Field
 * @typedef {{ key: string, title: ComponentChildren }} RecordHead
 */

/**
 * @param {RecordHead[]} records
 * @param {Field[]} fields
 * @param {{ hasGolden?: boolean }} options
 */
export function sideBySide(records, fields, { hasGolden = false } = {}) {
  const style = { width: `${100 / (records.length + Number(hasGolden))}%` };
  return div(
    { class: "entity-records", tabIndex: 0, role: "group", "aria-label": "Records side by side" },
    table(
      {},
      thead(
        {},
        tr(
          {},
          td({}),
          hasGolden && th({ scope: "col", class: "golden", style }, "Golden row"),
          records.map(({ key, title }) => th({ key, scope: "col", style }, title)),
        ),
      ),
      tbody(
        {},
        fields.map(({ name, values, chosen, golden }, place) => {
          const present = values.filter((cell) => typeof cell === "string");
          const differs = new Set(present).size > 1;
          return tr(
            { key: place, class: classes(differs && "differs") },
            th({ scope: "row", title: name }, div({}, name)),
            hasGolden && td({ class: "golden" }, golden),
            values.map((cell, at) =>
              td(
                {},
                cell !== undefined && (differs && cell ? marked(cell, present) : value(cell)),
                differs &&
                  at === chosen &&
                  span(
                    {
                      class: "entity-chosen",
                      role: "img",
                      title: "The golden value",
                      "aria-label": "The golden value",
                    },
                    icon("check"),
                  ),
              ),
            ),
          );
        }),
      ),
    ),
  );
}

/** @param {string} text */
function pieces(text) {
  return text.match(/[\p{L}\p{M}\p{N}]+|[^\p{L}\p{M}\p{N}]/gu) ?? [];
}

/**
 * Marks the words and signs that another value lacks, or everything if only their order differs.
 * @param {string} text
 * @param {string[]} all
 */
function marked(text, all) {
  const sets = all.map((other) => new Set(pieces(other)));
  const isShared = (/** @type {string} */ piece) => sets.every((set) => set.has(piece));
  const isReordered = sets.every((set) => [...set].every(isShared));
  /** @type {{ text: string, isMarked: boolean }[]} */
  const runs = [];
  const own = pieces(text);
  for (const [at, piece] of own.entries()) {
    const joinsMarks =
      piece === " " && [own[at - 1], own[at + 1]].every((next) => next && !isShared(next));
    const isMarked = isReordered || joinsMarks || !isShared(piece);
    const last = runs.at(-1);
    if (last?.isMarked === isMarked) {
      last.text += piece;
    } else {
      runs.push({ text: piece, isMarked });
    }
  }
  return span(
    { class: "value" },
    runs.map((run) => (run.isMarked ? mark({}, run.text) : run.text)),
  );
}

/**
 * A record's table, over its row number or its key.
 * @param {Table} source
 * @param {string} rowKey
 * @param {Cell} fileRow
 */
export function recordName(source, rowKey, fileRow) {
  const place = fileRow === null ? rowKey : `row ${fileRow}`;
  return div(
    { class: "entity-record" },
    a({ href: hrefOf("table", source), title: `${source.schema}.${source.table}` }, source.table),
    span({ class: "muted", title: place }, place),
  );
}
