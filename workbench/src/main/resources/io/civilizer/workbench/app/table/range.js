/** The bounds of a column of numbers or dates, under its histogram of the rows that the other filters leave. */
/** @import { Cell, Column } from "app/base/facts.js" */
/** @import { FacetProps } from "app/table/facet.js" */
import { as, useRows } from "app/base/data.js";
import { count, isNumeric } from "app/base/format.js";
import { classes, div, input, p, span } from "app/base/html.js";
import { name, sql } from "app/base/sql.js";
import { failed } from "app/base/states.js";
import { filter, selectionOf } from "app/table/filters.js";
import { rowsQuery } from "app/table/rows.js";
import { useLayoutEffect, useState } from "preact/hooks";

const BINS = 24;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const DAY = /^\d{4}-\d\d-\d\d$/;
const INSTANT = /^\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?)?$/;

/** @param {Column} column */
export function hasRange({ type }) {
  return isNumeric(type) || type === "DATE" || type.startsWith("TIMESTAMP");
}

/**
 * How a bound of that type is written.
 * @param {string} type
 * @returns {[RegExp, string]}
 */
function formOf(type) {
  if (/INT/.test(type)) {
    return [/^[+-]?\d+$/, "Write a whole number."];
  }
  return isNumeric(type)
    ? [NUMBER, "Write a number, such as 1250.5."]
    : [type === "DATE" ? DAY : INSTANT, "Write a date, such as 2025-12-31."];
}

/**
 * A number or a time on one scale, to place it in the histogram.
 * @param {string} text
 */
function measure(text) {
  const zoned = text.replace(" ", "T").replace(/(T[\d:.]+)$/, "$1Z");
  return NUMBER.test(text) ? Number(text) : Date.parse(zoned.replace(/(T.*[+-]\d\d)$/, "$1:00"));
}

/** @param {FacetProps} props */
export function RangeFacet({ table, columns, column, filters }) {
  const own = filters.ranges.find((range) => range.column === column.name);
  const others = filters.ranges.filter((range) => range !== own);
  const bounds = { low: own?.low ?? null, high: own?.high ?? null };
  const [typed, setTyped] = useState(bounds);
  const [fault, setFault] = useState("");
  const [dragged, setDragged] = useState(/** @type {number[]} */ ([]));
  useLayoutEffect(() => setTyped(bounds), [bounds.low, bounds.high]);

  const picks = filters.picks.filter((pick) => pick.column !== column.name);
  const rest = { ...filters, picks, ranges: others, order: null };
  const field = name(column.name);
  const position = isNumeric(column.type) ? field : sql`extract(epoch FROM ${field})`;
  // A few whole numbers have a bin each, or gaps would stand between them.
  const binCount = /INT/.test(column.type)
    ? sql`least(${BINS}, max(x) - min(x) + 1)`
    : sql`${BINS}`;
  const bins = useRows(
    sql`WITH points AS (SELECT ${field} AS v, CAST(${position} AS DOUBLE) AS x
      FROM (${rowsQuery(selectionOf(table, rest, columns))}) AS t),
      finite AS (SELECT * FROM points WHERE x BETWEEN -1e300 AND 1e300),
      extent AS (SELECT min(x) AS x0, max(x) AS x1, ${binCount} AS bin_count FROM finite)
      SELECT least(floor(coalesce((x - x0) / nullif(x1 - x0, 0), 0) * bin_count), bin_count - 1) AS bin,
      min(bin_count) AS bins,
      min(v) AS low_value, max(v) AS high_value, count(*) AS row_count
      FROM finite, extent GROUP BY 1 ORDER BY 1`,
    {
      bin: as.number,
      bins: as.number,
      low_value: as.text,
      high_value: as.text,
      row_count: as.number,
    },
    { keep: true },
  );
  const bars = bins.value ?? [];
  const places = bars[0]?.bins ?? BINS;
  const most = Math.max(1, ...bars.map((bar) => bar.row_count));
  const held = bars.filter(({ bin }) => bin >= Math.min(...dragged) && bin <= Math.max(...dragged));

  /** @param {{ low: Cell, high: Cell }} chosen */
  const choose = ({ low, high }) => {
    setFault("");
    if (low !== bounds.low || high !== bounds.high) {
      const range = low === null && high === null ? [] : [{ column: column.name, low, high }];
      filter({ ranges: [...others, ...range] });
    }
  };
  const submit = () => {
    const [low = null, high = null] = [typed.low, typed.high].map((text) => text?.trim() || null);
    const [form, advice] = formOf(column.type);
    if ([low, high].some((text) => text !== null && !form.test(text))) {
      setFault(advice);
    } else {
      const isWholeDay = column.type !== "DATE" && DAY.test(high ?? "");
      choose({ low, high: isWholeDay ? `${high} 23:59:59.999999` : high });
    }
  };
  /**
   * @param {"low" | "high"} end
   * @param {string} label
   * @param {string | undefined} extreme
   */
  const box = (end, label, extreme) =>
    input({
      type: "text",
      "aria-label": label,
      "aria-invalid": fault !== "",
      placeholder: extreme ?? label,
      title: typed[end] || extreme,
      value: typed[end] ?? "",
      onInput: (event) => setTyped({ ...typed, [end]: event.currentTarget.value }),
      onChange: submit,
    });
  /** @param {PointerEvent & { currentTarget: HTMLElement }} event */
  const binAt = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.floor(((clientX - left) / width) * places);
  };
  /** @param {(typeof bars)[number]} bar */
  const isOutside = (bar) =>
    dragged.length > 0
      ? !held.includes(bar)
      : measure(bar.high_value) < measure(bounds.low ?? bar.high_value) ||
        measure(bar.low_value) > measure(bounds.high ?? bar.low_value);

  return div(
    { class: "rows-range" },
    bins.error
      ? failed(bins.error.message, bins.retry)
      : div(
          {
            class: "rows-bins",
            style: { "--bins": places },
            // The boxes under it do the same by keyboard.
            "aria-hidden": true,
            onPointerDown: (event) => {
              event.currentTarget.setPointerCapture(event.pointerId);
              setDragged([binAt(event)]);
            },
            onPointerMove: (event) =>
              dragged.length > 0 && setDragged([dragged[0] ?? 0, binAt(event)]),
            onPointerUp: () =>
              held[0] && choose({ low: held[0].low_value, high: held.at(-1)?.high_value ?? null }),
            onLostPointerCapture: () => setDragged([]),
          },
          bars.map((bar) =>
            span({
              key: bar.bin,
              class: classes(isOutside(bar) && "rows-outside"),
              title: `${bar.low_value} to ${bar.high_value}: ${count(bar.row_count, "row")}`,
              style: { gridColumn: bar.bin + 1, height: `${(bar.row_count / most) * 100}%` },
            }),
          ),
        ),
    div(
      { class: classes("rows-bounds", column.type.startsWith("TIMESTAMP") && "rows-long") },
      box("low", "From", bars[0]?.low_value),
      box("high", "To", bars.at(-1)?.high_value),
    ),
    fault && p({ class: "rows-fault", role: "alert" }, fault),
  );
}
