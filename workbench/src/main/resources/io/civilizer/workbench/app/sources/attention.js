/** What needs a person: the list of `civilizer status`. */
/** @import { Row } from "app/base/data.js" */
/** @import { Table } from "app/base/sql.js" */
import { act } from "app/base/actions.js";
import { as, useRows } from "app/base/data.js";
import { number } from "app/base/format.js";
import { a, button, code, div, li, p, span, ul } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { href, hrefOf } from "app/base/route.js";
import { useShared } from "app/base/shared.js";
import { Sql, sql } from "app/base/sql.js";
import { failed } from "app/base/states.js";
import { ActionButton, panel } from "app/base/widgets.js";
import { running, startIndex } from "app/sources/indexing.js";
import { h } from "preact";
import { useState } from "preact/hooks";

const FIRST_SHOWN = 6;
const CONCERN = {
  kind: as.text,
  schema_name: as.cell,
  table_name: as.cell,
  detail: as.text,
  remedy: as.text,
  statement: as.cell,
};

/**
 * For each kind: the button of its statement, what that has done, and where to look first.
 * @type {Record<string, { verb?: string, done?: string, isIndex?: boolean, look?: (table: Table) => string } | undefined>}
 */
const KINDS = {
  unindexed_source: { verb: "Index now", isIndex: true },
  failed_source: { verb: "Index again", isIndex: true },
  stale_view: { verb: "Index now", isIndex: true },
  bad_load: { verb: "Accept the load", done: "Accepted the load as the new normal.", look: checks },
  repair: {
    verb: "Dismiss all",
    done: "Dismissed the repairs that no longer apply, in all tables.",
    look: () => href("sql", { text: "SELECT * FROM linkage.repairs WHERE needs_review" }),
  },
  lost_decision: { verb: "Let it go", done: "Undid the decision." },
  rule: {
    verb: "Drop the rule",
    done: "Dropped the rule.",
    look: (table) => hrefOf("clean", table, { view: "rules" }),
  },
  check: { look: checks },
};

/** @param {Table} table */
function checks(table) {
  return hrefOf("clean", table, { view: "checks" });
}

/** @param {{ onGone: () => void }} props `onGone` is told when a button here takes itself away */
export function Attention({ onGone }) {
  const [showsAll, setShowsAll] = useState(false);
  const isIndexing = useShared(running) !== null;
  const quick = useRows(sql`SELECT * FROM attention('index, loads, decisions, folder')`, CONCERN);
  // Checks read their tables, so nothing waits for them.
  const slow = useRows(sql`SELECT * FROM attention('checks')`, CONCERN);
  const all = [...(quick.value ?? []), ...(slow.value ?? [])].filter(
    ({ kind }) => !(isIndexing && kind === "unindexed_source"),
  );
  const waiting =
    (quick.isLoading || slow.isLoading) && (quick.isLoading ? "Looking…" : "Running the checks…");
  const errors = [quick, slow].flatMap(({ error, retry }) =>
    error ? [failed(error.message, retry)] : [],
  );
  if (all.length === 0 && errors.length === 0) {
    return (
      !isIndexing &&
      p(
        { class: "sources-calm row muted" },
        waiting ? span({ class: "spinner" }) : icon("check"),
        waiting || "Nothing needs attention.",
      )
    );
  }
  return panel(
    { title: "Needs attention", tools: span({ class: "muted" }, waiting || number(all.length)) },
    errors,
    ul(
      { class: "sources-attention" },
      all.slice(0, showsAll ? undefined : FIRST_SHOWN).map((concern) => item(concern, onGone)),
    ),
    all.length > FIRST_SHOWN &&
      div(
        { class: "sources-more row" },
        button(
          { type: "button", class: "quiet", onClick: () => setShowsAll(!showsAll) },
          showsAll ? "Show fewer" : `Show all ${number(all.length)}`,
        ),
      ),
  );
}

/**
 * @param {Row<typeof CONCERN>} concern
 * @param {() => void} onGone
 */
function item({ kind, schema_name, table_name, detail, remedy, statement }, onGone) {
  const { verb, done = "Done.", isIndex, look } = KINDS[kind] ?? {};
  const settle = async () => {
    const action = new Sql(statement ?? "");
    if (isIndex) {
      startIndex(action);
      onGone();
    } else if (await act(action, () => done)) {
      onGone();
    }
  };
  return li(
    { key: detail },
    icon("warning"),
    p({ class: "grow" }, withCode(verb || look ? detail : `${detail} ${remedy}`)),
    look &&
      schema_name !== null &&
      table_name !== null &&
      a(
        { class: "sources-look", href: look({ schema: schema_name, table: table_name }) },
        "Details",
      ),
    verb && statement !== null && h(ActionButton, { run: settle }, verb),
  );
}

/** @param {string} sentence in which our commands stand between backticks */
function withCode(sentence) {
  return sentence.split(/`(civilizer [^`]*)`/).map((part, at) => (at % 2 ? code({}, part) : part));
}
