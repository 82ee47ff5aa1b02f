/** The views of a query that has been run. It is sent only as a query, so a repeat never acts. */
/** @import { Editor } from "app/sql/editor.js" */
/** @import { Statement } from "app/sql/tokens.js" */
import { run, useLoaded, useShownQuery } from "app/base/data.js";
import { count, number } from "app/base/format.js";
import { button, div, header, span } from "app/base/html.js";
import { go, hrefWith, useRoute } from "app/base/route.js";
import { Sql } from "app/base/sql.js";
import { warned } from "app/base/states.js";
import { badge, tabs } from "app/base/widgets.js";
import { ResultGrid } from "app/grid/grid.js";
import { Cleanliness } from "app/sql/cleanliness.js";
import { ExportButton } from "app/sql/export.js";
import { Plan } from "app/sql/plan.js";
import { Plot } from "app/sql/plot.js";
import { duration, FaultNote, Waiting } from "app/sql/progress.js";
import { SaveViewButton } from "app/sql/save.js";
import { isExplain } from "app/sql/tokens.js";
import { Fragment, h } from "preact";
import { useRef } from "preact/hooks";

/** @typedef {{ statement: Statement, editor: Editor, onCancel: (millis: number) => void }} RunProps */

const VIEWS = { rows: "Rows", chart: "Chart", plan: "Plan", cleanliness: "Cleanliness" };
const FIRST_ROWS = 1000;
const LIMITS = [FIRST_ROWS, 10_000, 100_000];

/** @param {RunProps} props */
export function Results(props) {
  return isExplain(props.statement.text) ? h(Plan, props) : h(QueryViews, props);
}

/** @param {RunProps} props */
function QueryViews(props) {
  const { statement, editor, onCancel } = props;
  const { choices } = useRoute();
  const query = new Sql(statement.text);
  const view = Object.keys(VIEWS).find((id) => id === choices.get("view")) ?? "rows";
  const limit = LIMITS.find((rows) => rows === Number(choices.get("rows"))) ?? FIRST_ROWS;
  const showsRows = view === "rows" || view === "chart";
  // A plan needs no rows, but a look at it does not drop them.
  const wantsRows = useRef(false);
  wantsRows.current ||= showsRows;
  useShownQuery(query);
  const loaded = useLoaded(
    wantsRows.current ? String(limit) : null,
    async (signal) => {
      const start = performance.now();
      const result = await run(query, { signal, limit });
      return { result, limit, millis: performance.now() - start };
    },
    { keep: true },
  );
  const { result, millis = 0 } = loaded.value ?? {};
  const more =
    result?.rows.length === loaded.value?.limit &&
    LIMITS.find((rows) => rows > (result?.rows.length ?? 0));
  const showMore = () => {
    go(hrefWith({ rows: String(more) }), { replace: true });
    // The button may go.
    editor.focus();
  };
  const rows = () => [
    loaded.isLoading && h(Waiting, { text: "Running", onCancel }),
    loaded.error && h(FaultNote, { fault: loaded.error, statement, editor }),
    result && div({ class: "sql-warnings" }, warned(result.warnings)),
    result && (view === "chart" ? h(Plot, { result }) : h(ResultGrid, { result })),
  ];
  return h(
    Fragment,
    null,
    header(
      { class: "sql-bar" },
      tabs(
        Object.entries(VIEWS).map(([id, label]) => ({
          label,
          href: hrefWith({ view: id === "rows" ? null : id }),
          isCurrent: id === view,
        })),
      ),
      div(
        { class: "row sql-status" },
        span(
          { class: "muted", role: "status" },
          result && [
            `${result.isCut ? "The first " : ""}${count(result.rows.length, "row")}`,
            span({ class: "sql-duration" }, ` in ${duration(millis)}`),
          ],
          result?.isCut && !more && ". Export gives all.",
        ),
        !choices.get("text")?.includes(query.text) &&
          span({ title: query.text }, badge("Edited since", "warning")),
        result?.isCut &&
          more &&
          button({ type: "button", class: "quiet", onClick: showMore }, `Show ${number(more)}`),
      ),
      !loaded.error &&
        div({ class: "row" }, h(ExportButton, { query }), h(SaveViewButton, { query })),
    ),
    showsRows ? rows() : h(view === "plan" ? Plan : Cleanliness, props),
  );
}
