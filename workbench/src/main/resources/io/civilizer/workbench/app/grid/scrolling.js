/**
 * Which rows of a grid are in view. All are equally high, so this is arithmetic, whereas TanStack
 * Virtual would keep an object for each of millions. Browsers cap an element's height, so beyond
 * that cap one pixel of the scroll bar stands for several of the rows.
 */
/** @import { RefObject } from "preact" */
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export const ROW_HEIGHT = 26;
const TALLEST = 8_000_000;

/**
 * @param {RefObject<HTMLDivElement | null>} scroller
 * @param {number} rowCount
 * @param {number} headerHeight
 */
export function useRowWindow(scroller, rowCount, headerHeight) {
  const [height, setHeight] = useState(0);
  const [width, setWidth] = useState(0);
  const [wanted, setWanted] = useState(0);
  /** Where the scroll bar was last seen or put. */
  const bar = useRef(0);
  const body = Math.max(ROW_HEIGHT, height - headerHeight);
  const full = rowCount * ROW_HEIGHT;
  const lastTop = Math.max(0, full - body);
  const scale = full > TALLEST ? lastTop / (TALLEST - body) : 1;
  const within = (/** @type {number} */ offset) => Math.max(0, Math.min(lastTop, offset));
  const top = within(wanted);

  useLayoutEffect(() => {
    const measure = () => {
      setHeight(scroller.current?.clientHeight ?? 0);
      setWidth(scroller.current?.clientWidth ?? 0);
    };
    const observer = new ResizeObserver(measure);
    if (scroller.current) {
      observer.observe(scroller.current);
    }
    measure();
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    const element = scroller.current;
    // To set it needlessly would stop a smooth scroll.
    if (element && Math.abs(bar.current - top / scale) >= 1) {
      element.scrollTop = top / scale;
      bar.current = element.scrollTop;
    }
  }, [top, scale]);

  return {
    top,
    height,
    width,
    contentHeight: headerHeight + Math.min(full, TALLEST),
    first: Math.floor(top / ROW_HEIGHT),
    end: Math.min(rowCount, Math.ceil((top + body) / ROW_HEIGHT)),
    rowsPerPage: Math.max(1, Math.floor(body / ROW_HEIGHT)),
    /** @param {number} row */
    startAt: (row) => setWanted(row * ROW_HEIGHT),
    /** @param {number} row */
    reveal: (row) =>
      setWanted((old) => Math.min(row * ROW_HEIGHT, Math.max((row + 1) * ROW_HEIGHT - body, old))),
    onScroll: () => {
      const element = scroller.current;
      if (element && element.scrollTop !== bar.current) {
        bar.current = element.scrollTop;
        const isAtEnd = element.scrollHeight - element.clientHeight - bar.current <= 1;
        setWanted(isAtEnd ? lastTop : bar.current * scale);
      }
    },
    /** @param {WheelEvent} event */
    onWheel: (event) => {
      const isOwn = !(event.target instanceof HTMLTextAreaElement);
      if (scale > 1 && isOwn && !event.ctrlKey && !event.shiftKey) {
        event.preventDefault();
        const unit = [1, ROW_HEIGHT, body][event.deltaMode] ?? 1;
        setWanted((old) => within(within(old) + event.deltaY * unit));
        scroller.current?.scrollBy(event.deltaX * unit, 0);
      }
    },
  };
}
