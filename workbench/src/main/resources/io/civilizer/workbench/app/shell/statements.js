/** @import { Sql } from "app/base/sql.js" */
import { pastActions } from "app/base/actions.js";
import { shownQueries } from "app/base/data.js";
import { aside, div, h2, h3, header } from "app/base/html.js";
import { useShared } from "app/base/shared.js";
import { iconButton, SqlText } from "app/base/widgets.js";
import { h } from "preact";

/**
 * The SQL of what is on the screen, and of the latest actions.
 * @param {{ onClose: () => void }} props
 */
export function Statements({ onClose }) {
  const queries = new Map(useShared(shownQueries).map((query) => [query.text, query]));
  const actions = useShared(pastActions);
  return aside(
    { class: "statements", "aria-label": "SQL of this screen" },
    header({}, h2({}, "SQL of this screen"), iconButton("close", "Close", onClose)),
    div(
      {},
      group("Your last action", actions.slice(0, 1)),
      group("Queries", [...queries.values()]),
      group("Your earlier actions", actions.slice(1)),
    ),
  );
}

/**
 * @param {string} title
 * @param {Sql[]} statements
 */
function group(title, statements) {
  return (
    statements.length > 0 && [
      h3({}, title),
      statements.map((statement) => h(SqlText, { statement })),
    ]
  );
}
