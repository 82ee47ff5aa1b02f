/** A column's values with their counts under the other filters. To tick one filters by it. */
/** @import { Cell, Column } from "app/base/facts.js" */
/** @import { Sql, Table } from "app/base/sql.js" */
/** @import { Filters } from "app/table/filters.js" */
import { as, useRows } from "app/base/data.js";
import { number } from "app/base/format.js";
import {
  button,
  classes,
  h2,
  header,
  input,
  label,
  li,
  p,
  section,
  span,
  ul,
} from "app/base/html.js";
import { SearchBox } from "app/base/searchbox.js";
import { name, sql } from "app/base/sql.js";
import { whenLoaded } from "app/base/states.js";
import { iconButton, value } from "app/base/widgets.js";
import { asText, filter, holds, isAmong, pickOf, selectionOf } from "app/table/filters.js";
import { hasRange, RangeFacet } from "app/table/range.js";
import { rowsQuery } from "app/table/rows.js";
import { h } from "preact";
import { useState } from "preact/hooks";

/** @typedef {{ table: Table, columns: Column[], column: Column, filters: Filters }} FacetProps */

const FIRST_SHOWN = 50;
const COUNTED = { cell_value: as.cell, row_count: as.number };

/** @param {FacetProps & { onClose: () => void }} props */
export function Facet(props) {
  const { table, columns, column, filters, onClose } = props;
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const own = filters.picks.filter((pick) => pick.column === column.name);
  const others = filters.picks.filter((pick) => !own.includes(pick));
  const { match } = pickOf(column, null);
  /** @param {Sql[]} conditions */
  const counts = (conditions) => {
    const rest = { ...filters, picks: others, order: null };
    return sql`SELECT ${match ? asText(column.name) : name(column.name)} AS cell_value, count(*) AS row_count
      FROM (${rowsQuery(selectionOf(table, rest, columns, conditions))}) AS t
      GROUP BY 1 ORDER BY 2 DESC, 1 NULLS FIRST`;
  };
  const found = useRows(
    sql`${counts(search ? [holds(column, search)] : [])} LIMIT ${limit + 1}`,
    COUNTED,
    { limit, keep: true },
  );
  const listed = found.value ?? [];
  /** @param {Cell} cell */
  const isListed = (cell) => listed.some((row) => row.cell_value === cell);
  // What is ticked stays in the list, and so does NULL, however rare they are.
  const pinned = [pickOf(column, null), ...own].filter(
    (pick) => !isListed(pick.value) && (pick.value !== null || !search || own.includes(pick)),
  );
  const isPartial = found.isCut || search !== "";
  const rest = useRows(isPartial && pinned.length > 0 ? counts([isAmong(pinned)]) : null, COUNTED, {
    keep: true,
  });
  const counted = [...(rest.value ?? []).filter((row) => !isListed(row.cell_value)), ...listed];
  const absent = own.filter((pick) => !counted.some((row) => row.cell_value === pick.value));
  const most = Math.max(1, ...counted.map((row) => row.row_count));

  /**
   * @param {Cell} cell
   * @param {number | undefined} rows
   */
  const item = (cell, rows) => {
    const isPicked = own.some((pick) => pick.value === cell);
    const picks = isPicked
      ? filters.picks.filter((pick) => !own.includes(pick) || pick.value !== cell)
      : [...filters.picks, pickOf(column, cell)];
    return li(
      { key: JSON.stringify(cell) },
      label(
        { title: cell ?? "NULL", style: { "--share": `${((rows ?? 0) / most) * 100}%` } },
        input({ type: "checkbox", checked: isPicked, onChange: () => filter({ picks }) }),
        span({ class: "grid-text" }, value(cell?.replace(/\s*\n\s*/g, "↵") ?? null)),
        span({ class: "rows-count" }, rows === undefined ? "" : number(rows)),
      ),
    );
  };
  return section(
    { class: "rows-facet", "aria-label": `Facet ${column.name}`, "data-column": column.name },
    header(
      {},
      h2({ title: column.name }, column.name),
      iconButton("close", `Close the facet ${column.name}`, onClose),
    ),
    hasRange(column) && h(RangeFacet, props),
    h(SearchBox, { label: "Find a value", text: search, onSearch: setSearch }),
    whenLoaded(found, () =>
      counted.length + absent.length === 0
        ? p({ class: "muted" }, search ? "No value holds that." : "No rows.")
        : ul({ class: classes(found.isLoading && "rows-waiting"), "aria-busy": found.isLoading }, [
            ...absent.map((pick) =>
              item(pick.value, rest.isLoading || pick.match !== match ? undefined : 0),
            ),
            ...counted.map((row) => item(row.cell_value, row.row_count)),
          ]),
    ),
    found.isCut &&
      button(
        { type: "button", class: "quiet", onClick: () => setLimit(limit * 4) },
        `The ${number(listed.length)} most frequent. Show more`,
      ),
  );
}
