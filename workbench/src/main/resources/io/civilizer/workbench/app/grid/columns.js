/** How wide a grid's columns are, and which of them are in view. */
/** @import { Cell, Column } from "app/base/facts.js" */
/** @import { RefObject } from "preact" */
import "app/grid/process.js";
import {
  defaultRangeExtractor,
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
} from "@tanstack/virtual-core";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";

const NARROWEST = 48;
const WIDEST_UNASKED = 320;
const WIDEST = 1200;
const PADDING = 24;
/** More characters than the widest column shows. */
const MOST_MEASURED = 400;

const ruler = document.createElement("canvas").getContext("2d");

/**
 * @param {Cell} text
 * @param {number} weight
 */
function widthOf(text, weight) {
  if (!ruler) {
    return WIDEST_UNASKED;
  }
  ruler.font = `${weight} 13px Inter, system-ui, sans-serif`;
  // In a grid, each digit is as wide as a zero.
  const shown = (text ?? "NULL").slice(0, MOST_MEASURED).replace(/\d/g, "0");
  return Math.ceil(ruler.measureText(shown).width) + PADDING;
}

/**
 * Widths that fit the first rows that arrive, and then change only when the user asks.
 * @param {Column[]} columns
 * @param {Cell[][]} sample
 * @param {{ least: (column: Column) => number, besideName: number }} room
 */
export function useWidths(columns, sample, { least, besideName }) {
  const shape = JSON.stringify(columns);
  const [hasSample, chosen] = useMemo(() => [{ value: false }, new Map()], [shape]);
  const [changes, setChanges] = useState(0);
  hasSample.value ||= sample.length > 0;
  /** @param {number} at */
  const fitting = (at) =>
    Math.max(
      columns[at] ? least(columns[at]) : 0,
      widthOf(columns[at]?.name ?? "", 600) + besideName,
      ...sample.map((row) => widthOf(row[at] ?? null, 400)),
    );
  const fitted = useMemo(
    () => columns.map((_, at) => Math.min(WIDEST_UNASKED, fitting(at))),
    [shape, hasSample.value],
  );
  /** @type {number[]} */
  const widths = useMemo(
    () => fitted.map((width, at) => chosen.get(at) ?? width),
    [fitted, changes],
  );
  /**
   * @param {number} at
   * @param {number} width without one, the column fits the rows in view
   */
  const resize = (at, width = fitting(at)) => {
    chosen.set(at, Math.max(NARROWEST, Math.min(WIDEST, Math.round(width))));
    setChanges((old) => old + 1);
  };
  return { widths, resize };
}

/**
 * @param {RefObject<HTMLDivElement | null>} scroller
 * @param {number[]} widths
 * @param {number} gutter the width of the row numbers, which cover what scrolls under them
 * @param {number} kept a column that is drawn even out of view
 */
export function useColumnWindow(scroller, widths, gutter, kept) {
  const [, setDraws] = useState(0);
  /** @type {ConstructorParameters<typeof Virtualizer<HTMLDivElement, Element>>[0]} */
  const options = {
    horizontal: true,
    count: widths.length,
    paddingStart: gutter,
    getScrollElement: () => scroller.current,
    estimateSize: (at) => widths[at] ?? 0,
    // The library measures again when this function is a new one.
    getItemKey: useMemo(() => (at) => at, [widths]),
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), kept])]
        .filter((at) => at >= 0 && at < range.count)
        .sort((left, right) => left - right),
    overscan: 2,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange: () => setDraws((old) => old + 1),
  };
  const [virtualizer] = useState(() => new Virtualizer(options));
  virtualizer.setOptions(options);
  useLayoutEffect(() => virtualizer._didMount(), []);
  useLayoutEffect(() => virtualizer._willUpdate());
  const items = virtualizer.getVirtualItems();

  /** @param {number} at */
  const reveal = (at) => {
    const element = scroller.current;
    const item = virtualizer.measurementsCache[at];
    if (element && item) {
      const least = item.end - element.clientWidth;
      element.scrollLeft = Math.min(item.start - gutter, Math.max(least, element.scrollLeft));
    }
  };
  /**
   * @param {number} at
   * @param {number} width that of the grid
   */
  const isInView = (at, width) => {
    const item = virtualizer.measurementsCache[at];
    const left = scroller.current?.scrollLeft ?? 0;
    return !!item && item.end > left + gutter && item.start < left + width;
  };
  return { items, isInView, width: virtualizer.getTotalSize(), reveal };
}
