/** The head of each column: its name, which sorts, the button of its facet, and its profile. */
/** @import { Table } from "app/base/sql.js" */
/** @import { GridProps } from "app/grid/grid.js" */
/** @import { Filters } from "app/table/filters.js" */
import { button, classes, div, span } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { sortBy } from "app/table/filters.js";
import { ColumnSummary, useProfiles } from "app/table/profile.js";
import { h } from "preact";

/**
 * @param {Table} table
 * @param {Filters} filters
 * @param {(column: string) => void} onFacet
 * @returns {NonNullable<GridProps["header"]>}
 */
export function useHeader(table, filters, onFacet) {
  const profiles = useProfiles(table);
  const filtered = [...filters.picks, ...filters.ranges].map(({ column }) => column);
  return {
    height: profiles.value?.size === 0 || profiles.error ? 30 : 90,
    // The picture of dates has the first and the last under it.
    least: ({ type }) => (type === "DATE" ? 164 : 140),
    besideName: 40,
    show: ({ name, type }) => {
      const profile = profiles.value?.get(name);
      const order = filters.order?.column === name ? filters.order : null;
      return div(
        {
          class: "rows-head",
          // The grid has keys for both buttons, and keeps the focus.
          onMouseDown: (event) => {
            event.preventDefault();
            /** @type {HTMLElement | null} */ (event.currentTarget.closest(".grid"))?.focus();
          },
        },
        div(
          { class: "rows-title" },
          button(
            {
              type: "button",
              tabIndex: -1,
              title: `${name} ${type}`,
              "aria-label": `Sort by ${name}`,
              onClick: () => sortBy(filters, name),
            },
            span({ class: "grid-name" }, name),
            order && span({ class: order.isDescending ? "rows-down" : "rows-up" }, icon("arrow")),
          ),
          button(
            {
              type: "button",
              class: classes("quiet square", filtered.includes(name) && "rows-filtered"),
              tabIndex: -1,
              title: "Facet",
              "aria-label": `Facet ${name}`,
              onClick: () => onFacet(name),
            },
            icon("filter"),
          ),
        ),
        profile && h(ColumnSummary, { profile }),
      );
    },
  };
}
