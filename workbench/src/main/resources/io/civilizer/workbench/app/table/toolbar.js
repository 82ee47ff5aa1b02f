/** The bar over the rows: the search, the filters that are on, the count and the export. */
/** @import { ComponentChildren } from "preact" */
/** @import { Sql } from "app/base/sql.js" */
/** @import { Bounds, Filters } from "app/table/filters.js" */
import { button, div, input, label, li, span, ul } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { SearchBox } from "app/base/searchbox.js";
import { value } from "app/base/widgets.js";
import { ExportButton } from "app/sql/export.js";
import { clearFilters, filter, pickText } from "app/table/filters.js";
import { h } from "preact";

/** @param {Bounds} bounds */
function rangeText({ low, high }) {
  return low === null ? `≤ ${high}` : high === null ? `≥ ${low}` : `${low} to ${high}`;
}

/**
 * @param {{ filters: Filters, query: Sql | null, status: ComponentChildren, onRemoved: () => void }} props
 *     `onRemoved` takes the focus from a chip that has gone
 */
export function Toolbar({ filters, query, status, onRemoved }) {
  const { picks, ranges, search, onlySuspects, order } = filters;
  /**
   * @param {string} key
   * @param {string} column
   * @param {string | null} text
   * @param {Partial<Filters>} without
   */
  const chip = (key, column, text, without) =>
    li(
      { key },
      button(
        {
          type: "button",
          class: "rows-chip",
          title: `${column}: ${text ?? "NULL"}`,
          "aria-label": `Remove ${column}: ${text ?? "NULL"}`,
          onClick: () => {
            filter(without);
            onRemoved();
          },
        },
        span({}, span({ class: "muted" }, `${column} `), value(text)),
        icon("close"),
      ),
    );
  const chips = [
    ...picks.map((pick) =>
      chip(pickText(pick), pick.column, pick.value, {
        picks: picks.filter((other) => other !== pick),
      }),
    ),
    ...ranges.map((range) =>
      chip(range.column, range.column, rangeText(range), {
        ranges: ranges.filter((other) => other !== range),
      }),
    ),
  ];
  const clear = () => {
    clearFilters();
    onRemoved();
  };
  return div(
    { class: "rows-toolbar" },
    h(SearchBox, {
      label: "Search the rows",
      text: search,
      onSearch: (text) => filter({ search: text }, { replace: search !== "" }),
    }),
    label(
      {},
      input({
        type: "checkbox",
        checked: onlySuspects,
        onChange: () => filter({ onlySuspects: !onlySuspects }),
      }),
      "Only suspects",
    ),
    (chips.length > 0 || order) &&
      ul(
        { "aria-label": "Filters" },
        chips,
        order &&
          chip("", order.isDescending ? "descending by" : "sorted by", order.column, {
            order: null,
          }),
        chips.length > 1 &&
          li({}, button({ type: "button", class: "quiet", onClick: clear }, "Clear filters")),
      ),
    span({ class: "rows-status muted", role: "status" }, status),
    query && h(ExportButton, { query }),
  );
}
