/** A table's rows, with their facets. */
/** @import { Column } from "app/base/facts.js" */
/** @import { Table } from "app/base/sql.js" */
import { as, useResult, useRows, useShownQuery } from "app/base/data.js";
import { count } from "app/base/format.js";
import { aside, button, div, span } from "app/base/html.js";
import { useRoute } from "app/base/route.js";
import { useShared } from "app/base/shared.js";
import { idOf, name, sql } from "app/base/sql.js";
import { empty, failed, loading, warned } from "app/base/states.js";
import { Facet } from "app/table/facet.js";
import { clearFilters, filter, filtersOf, isFiltered, selectionOf } from "app/table/filters.js";
import { Marks } from "app/table/marks.js";
import { PAGE_SIZE, Pages } from "app/table/pages.js";
import { usePlace } from "app/table/place.js";
import { countQuery, marksQuery, pageQuery, rowsQuery } from "app/table/rows.js";
import { Sheet } from "app/table/sheet.js";
import { Toolbar } from "app/table/toolbar.js";
import { h } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";

/** @param {{ table: Table }} props */
export function RowsView({ table }) {
  return h(Rows, { key: idOf(table), table });
}

/** @param {{ table: Table }} props */
function Rows({ table }) {
  const { choices } = useRoute();
  const filters = filtersOf(choices);
  const grid = useRef(/** @type {HTMLDivElement | null} */ (null));
  const { current: last } = useRef(
    /** @type {{ pages?: Pages, columns?: Column[], view?: [number, number], facet?: string }} */ ({}),
  );

  // Only a search, which looks in every column, needs an answer before the first page.
  const shape = useResult(
    filters.search && !last.columns
      ? sql`SELECT * FROM ${name(table.schema, table.table)} LIMIT 0`
      : null,
  );
  last.columns ??= shape.value?.columns;
  const isReady = !filters.search || last.columns !== undefined;
  const selection = selectionOf(table, filters, last.columns ?? []);
  const rowsId = rowsQuery(selection).text;
  const pages = useMemo(() => new Pages(selection), [rowsId]);
  useShared(pages.changes);
  // The rows of the last selection stay until these are there.
  if (pages.columns || pages.error) {
    last.pages = pages;
  }
  if (pages.columns && JSON.stringify(pages.columns) !== JSON.stringify(last.columns)) {
    last.columns = pages.columns;
  }
  const { columns, pages: shown = pages } = last;
  const place = usePlace(choices, columns ?? [], rowsId);
  useLayoutEffect(() => (isReady ? pages.open(place.start.row) : undefined), [pages, isReady]);
  useLayoutEffect(() => {
    if (pages.columns) {
      pages.show(place.first, place.first + (last.view ? last.view[1] - last.view[0] : 0));
    }
  }, [pages.columns !== undefined, pages]);
  const offset = Math.floor(place.first / PAGE_SIZE) * PAGE_SIZE;
  useShownQuery(isReady ? pageQuery(selection, offset, PAGE_SIZE) : null);

  // The count and the marks wait for the first page, so that they take nothing from it.
  const counted = useRows(pages.columns && !pages.isComplete ? countQuery(selection) : null, {
    row_count: as.number,
  });
  const total = shown.isComplete ? shown.extent : counted.value?.[0]?.row_count;
  const marks = useMemo(() => new Marks(table), []);
  useShared(marks.changes);
  useLayoutEffect(() => marks.open(), []);
  useEffect(() => marks.show(pages.keys()), [pages, pages.changes.value]);
  useShownQuery(pages.keys().length > 0 ? marksQuery(table) : null);

  const focusGrid = () => grid.current?.focus();
  const focusFacet = () => {
    const sections = document.querySelectorAll(".rows-facet");
    const own = [...sections].find((one) => one.getAttribute("data-column") === last.facet);
    own?.querySelector("input")?.focus();
    last.facet = undefined;
  };
  useLayoutEffect(() => {
    if (last.facet !== undefined) {
      focusFacet();
    }
  }, [filters.facets.length]);
  useLayoutEffect(() => {
    // After a reference was followed, or the table was chosen.
    if (columns && document.activeElement === document.body) {
      focusGrid();
    }
  }, [columns !== undefined]);

  /** @param {string} column */
  const onFacet = (column) => {
    last.facet = column;
    if (filters.facets.includes(column)) {
      focusFacet();
    } else {
      filter({ facets: [column, ...filters.facets] });
    }
  };
  const facets = filters.facets.flatMap((title) => {
    const column = columns?.find((other) => other.name === title);
    const onClose = () => {
      filter({ facets: filters.facets.filter((other) => other !== title) });
      focusGrid();
    };
    return columns && column
      ? [h(Facet, { key: title, table, columns, column, filters, onClose })]
      : [];
  });

  const error = shape.error ?? pages.error;
  const clear = () => {
    clearFilters();
    focusGrid();
  };
  const instead = error
    ? failed(error.message, shape.error ? shape.retry : () => pages.reload())
    : total === 0 &&
      (isFiltered(filters)
        ? empty(
            "No rows match",
            filters.onlySuspects
              ? "No row under these filters has a suspect cell."
              : "The table has no row that passes all the filters.",
            button({ type: "button", onClick: clear }, "Show all rows"),
          )
        : empty("No rows", "This table is empty."));
  const isWaiting = !error && (shown !== pages || !pages.columns);
  const status = [
    marks.isLoading &&
      span({ class: "rows-slow" }, span({ class: "spinner" }), "Looking for suspects"),
    !error &&
      (total === undefined || isWaiting
        ? !counted.error && span({ class: "rows-slow" }, isWaiting ? "Loading…" : "Counting…")
        : span({}, count(total, "row"))),
  ];
  return div(
    { class: "rows" },
    h(Toolbar, {
      filters,
      query: isReady && !error ? rowsQuery(selection) : null,
      status,
      onRemoved: focusGrid,
    }),
    warned(shown.warnings),
    counted.error && !error && failed(counted.error.message, counted.retry),
    marks.error &&
      !error &&
      div(
        { class: "rows-note muted" },
        span({ class: "grow" }, `No cells are marked. ${marks.error.message}`),
        button({ type: "button", class: "quiet", onClick: () => marks.retry() }, "Try again"),
      ),
    div(
      { class: "rows-body" },
      facets.length > 0 &&
        aside({ key: "facets", class: "rows-facets", "aria-label": "Facets" }, facets),
      columns?.length
        ? h(
            Sheet,
            {
              key: "sheet",
              table,
              columns,
              filters,
              pages: shown,
              total,
              isWaiting,
              marks,
              place,
              grid,
              onFacet,
              onView: (first, end) => {
                last.view = [first, end];
                if (pages.columns) {
                  place.onView(first, end);
                  pages.show(first, end);
                }
              },
            },
            instead,
          )
        : div({ class: "grow padded" }, instead || loading("Loading the rows")),
    ),
  );
}
