/** A grid that draws only the cells in view. It keeps the focus itself, so no cell can lose it. */
/** @import { VirtualItem } from "@tanstack/virtual-core" */
/** @import { Cell, Column, Result } from "app/base/facts.js" */
/** @import { ComponentChildren, RefObject } from "preact" */
import { isNumeric, number } from "app/base/format.js";
import { classes, div, span } from "app/base/html.js";
import { value } from "app/base/widgets.js";
import { useColumnWindow, useWidths } from "app/grid/columns.js";
import { ROW_HEIGHT, useRowWindow } from "app/grid/scrolling.js";
import { h } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

/**
 * @typedef {{ row: number, column: number }} Place both count from 0, and the header is row -1
 * @typedef {{ class?: string, description?: string, extra?: ComponentChildren }} Decoration
 *
 * @typedef {object} GridProps
 * @property {string} label
 * @property {Column[]} columns
 * @property {number} rowCount
 * @property {boolean} [isCounted] false while there may be more rows than `rowCount`
 * @property {(row: number) => Cell[] | undefined} rowAt nothing for a row that has not arrived
 * @property {Place} cursor a new object brings its cell into view
 * @property {(cursor: Place) => void} onCursor
 * @property {{ row: number }} [start] a new object scrolls that row to the top
 * @property {(first: number, end: number) => void} [onView] tells the rows in view
 * @property {(place: Place) => void} [onOpen] for Enter, F2 and a double click
 * @property {(event: KeyboardEvent) => void} [onKey] for the keys that the grid does not use
 * @property {{ height: number, least: (column: Column) => number, besideName: number, show: (column: Column, at: number) => ComponentChildren }} [header]
 * @property {{ column: string, isDescending: boolean } | null} [order]
 * @property {(place: Place) => Decoration} [decorate]
 * @property {RefObject<HTMLDivElement | null>} [element]
 */

export const HEADER = -1;
const RESIZE_STEP = 24;

/** @type {NonNullable<GridProps["header"]>} */
const PLAIN_HEADER = {
  height: 30,
  least: () => 64,
  besideName: 0,
  show: ({ name, type }) => span({ class: "grid-name", title: `${name} ${type}` }, name),
};

/**
 * It fills its flex parent.
 * @param {GridProps} props
 */
export function Grid(props) {
  const { columns, rowCount, rowAt, onCursor, header = PLAIN_HEADER } = props;
  const own = useRef(/** @type {HTMLDivElement | null} */ (null));
  const scroller = props.element ?? own;
  const id = useId();
  const cursor = inside(props.cursor, rowCount, columns.length);
  const rows = useRowWindow(scroller, rowCount, header.height);
  const inView = Array.from({ length: rows.end - rows.first }, (_, at) => rows.first + at);
  const sample = inView.map(rowAt).filter((row) => row !== undefined);
  const { widths, resize } = useWidths(columns, rows.height > 0 ? sample : [], header);
  const gutter = Math.max(44, 18 + 7 * number(rowCount).length);
  const across = useColumnWindow(scroller, widths, gutter, cursor.column);
  const isMeasured = rows.height > 0;
  const hasSample = sample.length > 0;
  const revealed = useRef(/** @type {Partial<GridProps>} */ ({}));

  useLayoutEffect(() => props.start && rows.startAt(props.start.row), [props.start]);
  useLayoutEffect(() => {
    if (isMeasured && cursor.row !== HEADER) {
      rows.reveal(cursor.row);
    }
  }, [props.cursor, isMeasured]);
  useLayoutEffect(() => {
    const last = revealed.current;
    // Other rows under the same cursor leave the columns where the user has scrolled them.
    const isKept = last.start !== props.start && last.cursor?.column === cursor.column;
    if (isMeasured && last.cursor !== props.cursor && !isKept) {
      across.reveal(cursor.column);
    }
    // The first rows still change the widths.
    if (isMeasured && (hasSample || last.cursor)) {
      revealed.current = { start: props.start, cursor: props.cursor };
    }
  }, [props.cursor, isMeasured, hasSample]);
  // A cursor that is in view stays in view when the grid shrinks.
  const room = useRef({ width: 0, end: 0 });
  useLayoutEffect(() => {
    if (cursor.row >= rows.first && cursor.row < room.current.end) {
      rows.reveal(cursor.row);
    }
    if (across.isInView(cursor.column, room.current.width)) {
      across.reveal(cursor.column);
    }
  }, [rows.width, rows.height]);
  useLayoutEffect(() => {
    room.current = { width: rows.width, end: isMeasured ? rows.end : 0 };
  });
  useLayoutEffect(() => {
    if (isMeasured) {
      props.onView?.(rows.first, rows.end);
    }
  }, [rows.first, rows.end, isMeasured]);
  useLayoutEffect(() => {
    /** @param {ClipboardEvent} event */
    const copy = (event) => {
      const cell =
        cursor.row === HEADER ? columns[cursor.column]?.name : rowAt(cursor.row)?.[cursor.column];
      if (document.activeElement === scroller.current && cell !== undefined) {
        event.preventDefault();
        event.clipboardData?.setData("text/plain", cell ?? "");
      }
    };
    document.addEventListener("copy", copy);
    return () => document.removeEventListener("copy", copy);
  });

  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    if (event.target !== event.currentTarget || event.altKey) {
      return;
    }
    const next = moved(cursor, event, rows.rowsPerPage);
    const widening = event.shiftKey && { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (widening) {
      resize(cursor.column, (widths[cursor.column] ?? 0) + widening * RESIZE_STEP);
    } else if (next) {
      onCursor(inside(next, rowCount, columns.length));
    } else if (event.key === "Enter" || event.key === "F2") {
      props.onOpen?.(cursor);
    } else {
      props.onKey?.(event);
      return;
    }
    event.preventDefault();
  };

  /**
   * @param {number} row
   * @param {VirtualItem} item
   */
  const attributes = (row, { index: column, start, size }) => ({
    key: column,
    id: `${id}-${row}-${column}`,
    "aria-colindex": column + 2,
    "aria-selected": row === cursor.row && column === cursor.column,
    style: { left: start, width: size },
    onMouseDown: () =>
      (row !== cursor.row || column !== cursor.column) && onCursor({ row, column }),
  });

  /** @param {VirtualItem} item */
  const headerCell = (item) => {
    const column = /** @type {Column} */ (columns[item.index]);
    const order = props.order?.column === column.name ? props.order : null;
    return div(
      {
        ...attributes(HEADER, item),
        role: "columnheader",
        class: classes("grid-cell", isNumeric(column.type) && "grid-number"),
        "aria-label": column.name,
        "aria-sort": order ? (order.isDescending ? "descending" : "ascending") : undefined,
      },
      header.show(column, item.index),
      resizer(item, resize),
    );
  };

  /** @param {number} row */
  const bodyRow = (row) => {
    const cells = rowAt(row);
    const offset = row * ROW_HEIGHT - rows.top;
    return div(
      {
        key: row,
        role: "row",
        class: classes(
          "grid-row",
          row === cursor.row && "grid-current",
          offset > rows.height / 2 && "grid-low",
        ),
        "aria-rowindex": row + 2,
        "aria-busy": !cells,
        style: { top: header.height + Math.max(-rows.height, Math.min(rows.height, offset)) },
      },
      div({ role: "rowheader", class: "grid-gutter", "aria-colindex": 1 }, number(row + 1)),
      across.items.map((item) => {
        const place = { row, column: item.index };
        const cell = cells?.[item.index];
        const decoration = props.decorate?.(place);
        const isNumber = isNumeric(columns[item.index]?.type ?? "");
        return div(
          {
            ...attributes(row, item),
            role: "gridcell",
            class: classes("grid-cell", isNumber && "grid-number", decoration?.class),
            "aria-description": decoration?.description,
            onDblClick: () => props.onOpen?.(place),
          },
          cell !== undefined && text(cell),
          decoration?.extra,
        );
      }),
    );
  };

  const drawn = [...new Set([...inView, cursor.row])].filter((row) => row !== HEADER);
  return div(
    {
      ref: scroller,
      class: "grid",
      role: "grid",
      tabIndex: 0,
      "aria-label": props.label,
      "aria-rowcount": props.isCounted === false ? -1 : rowCount + 1,
      "aria-colcount": columns.length + 1,
      "aria-activedescendant": `${id}-${cursor.row}-${cursor.column}`,
      style: { "--gutter": `${gutter}px`, "--row": `${ROW_HEIGHT}px` },
      onKeyDown,
      onScroll: rows.onScroll,
      onWheel: rows.onWheel,
    },
    div(
      { class: "grid-content", style: { width: across.width, height: rows.contentHeight } },
      div(
        { class: "grid-window", style: { height: rows.height } },
        div(
          { role: "row", class: "grid-head", "aria-rowindex": 1, style: { height: header.height } },
          div({ role: "columnheader", class: "grid-gutter", "aria-label": "Row number" }),
          across.items.map(headerCell),
        ),
        drawn.sort((upper, lower) => upper - lower).map(bodyRow),
      ),
    ),
  );
}

/**
 * A result that is in memory. It fills its flex parent.
 * @param {{ result: Result, label?: string }} props
 */
export function ResultGrid({ result, label = "Result" }) {
  const [cursor, onCursor] = useState({ row: 0, column: 0 });
  const { columns, rows } = result;
  const rowAt = (/** @type {number} */ row) => rows[row];
  return h(Grid, { label, columns, rowCount: rows.length, rowAt, cursor, onCursor });
}

/**
 * A value on one line.
 * @param {Cell} cell
 */
function text(cell) {
  return span(
    { class: "grid-text", title: cell ?? undefined },
    value(cell?.replace(/\r\n?|\n/g, "↵") ?? null),
  );
}

/**
 * The edge of a column, to drag, or to double-click for a width that fits.
 * @param {VirtualItem} item
 * @param {(at: number, width?: number) => void} resize
 */
function resizer({ index, size }, resize) {
  return div({
    class: "grid-resizer",
    onMouseDown: (event) => event.stopPropagation(),
    onDblClick: () => resize(index),
    onPointerDown: ({ currentTarget: edge, pointerId, clientX: from }) => {
      edge.setPointerCapture(pointerId);
      edge.onpointermove = ({ clientX }) => resize(index, size + clientX - from);
      edge.onlostpointercapture = () => {
        edge.onpointermove = null;
      };
    },
  });
}

/**
 * @param {Place} place
 * @param {number} rowCount
 * @param {number} columnCount
 */
function inside({ row, column }, rowCount, columnCount) {
  return {
    row: Math.max(HEADER, Math.min(rowCount - 1, row)),
    column: Math.max(0, Math.min(columnCount - 1, column)),
  };
}

/**
 * Where a key leads, which may be outside the grid.
 * @param {Place} place
 * @param {KeyboardEvent} event
 * @param {number} page
 * @returns {Place | undefined}
 */
function moved({ row, column }, event, page) {
  const isFar = event.ctrlKey || event.metaKey;
  const step = isFar ? Infinity : 1;
  return {
    ArrowUp: { row: isFar ? 0 : row - 1, column },
    ArrowDown: { row: row + step, column },
    ArrowLeft: { row, column: column - step },
    ArrowRight: { row, column: column + step },
    PageUp: { row: Math.max(0, row - page), column },
    PageDown: { row: row + page, column },
    Home: { row: isFar ? 0 : row, column: 0 },
    End: { row: isFar ? Infinity : row, column: Infinity },
  }[event.key];
}
