/** The grid's cursor and first row, which follow the address and are written back to it. */
/** @import { Column } from "app/base/facts.js" */
/** @import { Place } from "app/grid/grid.js" */
import { go, hrefWith } from "app/base/route.js";
import { HEADER } from "app/grid/grid.js";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

/** Safari refuses more than 100 changes of the address in 30 seconds. */
const WRITING_MILLIS = 350;
const ROWS_ABOVE = 5;
const LAST_ROW = 2 ** 31 - 1000;

/**
 * In the address, rows count from 1.
 * @param {string | null} text
 */
function rowOf(text) {
  return /^[1-9]\d*$/.test(text ?? "") ? Math.min(LAST_ROW, Number(text) - 1) : undefined;
}

/**
 * @param {URLSearchParams} choices
 * @param {Column[]} columns
 * @param {string} rowsId names the rows; with others, the place is read anew
 */
export function usePlace(choices, columns, rowsId) {
  const [, setMoves] = useState(0);
  const { current: now } = useRef({
    address: "",
    query: "",
    column: /** @type {string | null} */ (null),
    cursor: { row: 0, column: "" },
    start: { row: 0 },
    first: 0,
    end: Infinity,
    timer: 0,
  });
  const [row, column, top] = [choices.get("row"), choices.get("column"), choices.get("top")];
  const address = JSON.stringify([rowsId, row, column, top]);
  if (address !== now.address) {
    clearTimeout(now.timer);
    const isOnHeader = now.cursor.row === HEADER;
    now.address = address;
    now.cursor = {
      row: rowOf(row) ?? rowOf(top) ?? (isOnHeader ? HEADER : 0),
      // The address lags behind the cursor, so its column counts only when it is a new one.
      column: column !== null && column !== now.column ? column : now.cursor.column,
    };
    now.start = { row: rowOf(top) ?? Math.max(0, now.cursor.row - ROWS_ABOVE) };
    now.first = now.start.row;
  }
  now.column = column;
  now.query = `${choices}`;
  useLayoutEffect(() => () => clearTimeout(now.timer), []);
  const at = columns.findIndex(({ name }) => name === now.cursor.column);
  const cursor = useMemo(
    () => ({ row: now.cursor.row, column: Math.max(0, at) }),
    [now.cursor, at],
  );

  const write = () => {
    clearTimeout(now.timer);
    // A link may have been followed a moment ago.
    if (`${new URLSearchParams(location.hash.replace(/^#\/table\?/, ""))}` !== now.query) {
      return;
    }
    const isInView = now.cursor.row >= now.first && now.cursor.row < now.end;
    const place = {
      row: isInView && now.cursor.row > 0 ? String(now.cursor.row + 1) : null,
      column: now.cursor.column || null,
      top: now.first > 0 || (isInView && now.cursor.row > ROWS_ABOVE) ? `${now.first + 1}` : null,
    };
    now.address = JSON.stringify([rowsId, place.row, place.column, place.top]);
    go(hrefWith(place), { replace: true });
  };
  const writeSoon = () => {
    clearTimeout(now.timer);
    now.timer = setTimeout(write, WRITING_MILLIS);
  };
  return {
    cursor,
    start: now.start,
    first: now.first,
    /** Before going elsewhere, so that Back leads here. */
    write,
    /** @param {Place} place */
    onCursor: (place) => {
      const name = columns[place.column]?.name ?? "";
      now.cursor = { row: place.row, column: name };
      setMoves((old) => old + 1);
      writeSoon();
    },
    /**
     * @param {number} first
     * @param {number} end
     */
    onView: (first, end) => {
      if (first !== now.first) {
        writeSoon();
      }
      Object.assign(now, { first, end });
    },
  };
}
