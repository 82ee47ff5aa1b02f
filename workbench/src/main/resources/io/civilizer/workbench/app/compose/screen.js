import { useResult, useRows } from "app/base/data.js";
import { a, aside, div, h2 } from "app/base/html.js";
import { go, href, hrefWith, useRoute } from "app/base/route.js";
import { sql } from "app/base/sql.js";
import { empty, failed, loading } from "app/base/states.js";
import { heading } from "app/base/widgets.js";
import { chosenColumns } from "app/compose/chosen.js";
import { ColumnSearch } from "app/compose/columns.js";
import { PATH, pathList } from "app/compose/paths.js";
import { Preview } from "app/compose/preview.js";
import { composed, readRequest, withColumns } from "app/compose/request.js";
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";

const PAGE = 5;

export function ComposeScreen() {
  const request = readRequest(useRoute().choices);
  const [top, setTop] = useState(PAGE);
  const hasColumns = request.columns.length > 0;
  const paths = useRows(
    hasColumns ? sql`SELECT * FROM join_paths(${composed(request)}, top => ${top + 1})` : null,
    PATH,
  );
  const labels = useResult(
    hasColumns ? sql`SELECT * FROM compose(${composed(request)}) LIMIT 0` : null,
  );
  const columns = labels.value?.columns;
  const pathId = request.path ?? paths.value?.[0]?.path_id;
  const path = paths.value?.find((each) => each.path_id === pathId);

  const outcome = () => {
    const error = paths.error ?? labels.error;
    if (!hasColumns) {
      return empty(
        "Pick columns from any tables",
        "Civilizer finds the ways to join them, and shows the size, the cleanliness and the lost rows of each.",
      );
    } else if (error) {
      return noPath(error.message, paths.error ? paths.retry : labels.retry, request.keep);
    }
    return !paths.value || !columns || !pathId
      ? loading("Looking for join paths")
      : h(
          Fragment,
          null,
          pathList(paths.value, {
            current: pathId,
            keep: request.keep,
            top,
            onMore: () => setTop(top * 4),
          }),
          h(Preview, {
            request,
            pathId,
            columns,
            joinSql: path?.query_sql,
            told: path?.warning ?? "",
          }),
        );
  };
  return h(
    Fragment,
    null,
    heading(
      "Compose",
      div({ class: "grow" }),
      hasColumns && a({ class: "button quiet", href: href("compose") }, "Start again"),
    ),
    div(
      { class: "compose" },
      aside(
        { "aria-label": "Columns" },
        h(ColumnSearch, {
          chosen: request.columns,
          onChoose: (column) => go(withColumns(request, [...request.columns, column])),
        }),
        hasColumns && h2({}, "Picked"),
        chosenColumns(request, columns),
      ),
      div({ class: "page" }, outcome()),
    ),
  );
}

/**
 * @param {string} reason
 * @param {() => void} retry
 * @param {string | null} keep
 */
function noPath(reason, retry, keep) {
  return h(
    Fragment,
    null,
    failed(reason, retry),
    empty(
      "No path for these columns",
      "Remove a column, or give the tables a link: confirm one in the graph, or make an entity of tables that describe the same things. A new table must be indexed first.",
      keep !== null && a({ class: "button", href: hrefWith({ keep: null }) }, "Stop keeping rows"),
      a({ class: "button", href: href("graph") }, "See the links"),
      a({ class: "button", href: href("entities") }, "Entities"),
      a({ class: "button", href: href("sources") }, "Sources"),
    ),
  );
}
