/** The index that this page has started. It belongs to no screen, and so outlasts a change of them. */
/** @import { Sql } from "app/base/sql.js" */
import { perform, tell } from "app/base/actions.js";
import { as, run, useRows } from "app/base/data.js";
import { count, number } from "app/base/format.js";
import { a, button, details, div, li, p, span, summary, ul } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { href, hrefOf } from "app/base/route.js";
import { Failure } from "app/base/server.js";
import { Shared, useShared } from "app/base/shared.js";
import { idOf, sql } from "app/base/sql.js";
import { failed, warned, whenLoaded } from "app/base/states.js";
import { iconButton, panel } from "app/base/widgets.js";
import { h } from "preact";
import { useEffect } from "preact/hooks";

/**
 * @typedef {{ step: string, stop: AbortController }} Running
 * @typedef {{ since?: string | null, tables?: number, warnings: string[], failure?: Failure }} Outcome
 */

export const running = new Shared(/** @type {Running | null} */ (null));
const outcome = new Shared(/** @type {Outcome | null} */ (null));
let isWatched = false;

const CANCELLED = "57014";
const MOST_CHANGES = 100;

// The server stops the work of a page that has gone.
addEventListener("beforeunload", (event) => running.value && event.preventDefault());

/** @param {string} [source] all, if none is given */
export function indexOf(source) {
  return source === undefined ? sql`CALL refresh_index()` : sql`CALL refresh_index(${source})`;
}

/** @param {Sql} action a call of `refresh_index` */
export async function startIndex(action) {
  if (running.value) {
    tell({ tone: "warning", text: "An index is running. Start the next when it has ended." });
    return;
  }
  const stop = new AbortController();
  const onProgress = (/** @type {string} */ step) => running.set({ step, stop });
  outcome.set(null);
  onProgress("Looking for changes");
  /** @type {Outcome} */
  const ended = { warnings: [] };
  try {
    // By the server's clock. An index that cannot be read is one that this run makes anew.
    ended.since = await run(sql`SELECT max(changed_at) FROM linkage.changes`, stop).then(
      (latest) => latest.rows[0]?.[0] ?? null,
      () => null,
    );
    const change = await perform(action, { onProgress, signal: stop.signal });
    ended.tables = change.changed;
    ended.warnings = change.warnings;
  } catch (thrown) {
    ended.failure = Failure.of(thrown);
  }
  running.set(null);
  outcome.set(ended);
  if (!isWatched) {
    tell({ tone: ended.failure ? "bad" : "good", text: `${headline(ended)}. See Sources.` });
  }
}

/** @param {Outcome} ended */
function headline({ tables = 0, failure }) {
  if (failure) {
    return failure.state === CANCELLED ? "The index was cancelled" : "The index is incomplete";
  }
  return `Indexed ${count(tables, "table")}`;
}

/** @param {{ onGone: () => void }} props `onGone` is told when a button here takes itself away */
export function IndexRun({ onGone }) {
  const now = useShared(running);
  const ended = useShared(outcome);
  useEffect(() => {
    isWatched = true;
    return () => {
      isWatched = false;
    };
  }, []);
  if (now) {
    const cancel = () => {
      now.stop.abort();
      onGone();
    };
    return panel(
      { title: "Indexing", tools: button({ type: "button", onClick: cancel }, "Cancel") },
      div({
        class: "sources-progress",
        role: "progressbar",
        "aria-label": "Index",
        "aria-valuetext": now.step,
      }),
      p({ class: "sources-step padded", title: now.step }, now.step),
    );
  }
  if (!ended) {
    return null;
  }
  const dismiss = () => {
    outcome.set(null);
    onGone();
  };
  const { failure, warnings, since = null } = ended;
  return div(
    { role: "status" },
    panel(
      {
        title: headline(ended),
        tools: [
          !failure && a({ class: "button", href: href("graph") }, icon("graph"), "See the graph"),
          iconButton("close", "Dismiss the result", dismiss),
        ],
      },
      failure && failure.state !== CANCELLED && failed(failure.message),
      warned(warnings),
      h(Changes, { since, isWhole: !failure }),
    ),
  );
}

/** @type {Record<string, string | undefined>} */
const TITLES = {
  table_added: "New tables",
  table_dropped: "Tables gone",
  table_replaced: "Tables replaced",
  rows_changed: "Tables with changed rows",
  column_added: "New columns",
  column_dropped: "Columns gone",
  column_retyped: "Columns retyped",
  link_found: "New links",
  link_lost: "Links lost",
};

/** @param {{ since: string | null, isWhole: boolean }} props */
function Changes({ since, isWhole }) {
  const all = sql`SELECT * FROM linkage.changes`;
  const query = since === null ? all : sql`${all} WHERE changed_at > CAST(${since} AS TIMESTAMP)`;
  const changes = useRows(query, {
    kind: as.text,
    schema_name: as.text,
    table_name: as.text,
    column_name: as.cell,
    detail: as.text,
  });
  /** @param {NonNullable<typeof changes.value>[number]} change */
  const line = ({ kind, schema_name, table_name, column_name, detail }) => {
    const table = { schema: schema_name, table: table_name };
    const text = `${idOf(table)}${column_name === null ? "" : `.${column_name}`}`;
    const screen = kind.startsWith("link") ? "graph" : "table";
    return li(
      {},
      kind === "table_dropped" ? text : a({ href: hrefOf(screen, table) }, text),
      span({ class: "muted" }, ` ${detail}`),
    );
  };
  return whenLoaded(changes, (rows) =>
    div(
      { class: "sources-changes padded" },
      rows.length === 0 &&
        p({ class: "muted" }, isWhole ? "Nothing changed." : "No change is recorded so far."),
      [...new Set(rows.map((row) => row.kind))].map((kind) => {
        const own = rows.filter((row) => row.kind === kind);
        return details(
          { key: kind },
          summary({}, `${TITLES[kind] ?? kind}: ${number(own.length)}`),
          ul({}, own.slice(0, MOST_CHANGES).map(line)),
          own.length > MOST_CHANGES &&
            a({ href: href("sql", { text: query.text }) }, `See all ${number(own.length)} in SQL`),
        );
      }),
    ),
  );
}
