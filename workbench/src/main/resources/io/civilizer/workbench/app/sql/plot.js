/** A chart of a result, with the choice of its kind and its axes. */
/** @import { ChartKind } from "app/base/chart.js" */
/** @import { Cell, Column, Result } from "app/base/facts.js" */
/** @import { Choices } from "app/base/route.js" */
import { Chart, SERIES_COLOURS } from "app/base/chart.js";
import { count, isNumeric, number } from "app/base/format.js";
import { div, label, option, p, select } from "app/base/html.js";
import { go, hrefWith, useRoute } from "app/base/route.js";
import { empty } from "app/base/states.js";
import { Fragment, h } from "preact";

const MOST_BARS = 50;

/** @type {{ kind: ChartKind, title: string, most: number }[]} */
const KINDS = [
  { kind: "bar", title: "Bars", most: MOST_BARS },
  { kind: "line", title: "Line", most: 5000 },
  { kind: "scatter", title: "Points", most: 5000 },
];

/** In the place of a column's position: the rows for each value, or a series for each figure. */
const COUNT = "count";
const ALL = "all";

/** @param {Column | undefined} column */
const isTime = (column) => /^(DATE|TIMESTAMP)/.test(column?.type ?? "");

/** @param {{ result: Result }} props */
export function Plot({ result }) {
  const { choices } = useRoute();
  const { columns } = result;
  const places = columns.map((_, at) => at);
  const nameAt = (/** @type {number} */ at) => columns[at]?.name ?? "";
  const numeric = places.filter((at) => isNumeric(columns[at]?.type ?? ""));
  // An id is a number, but no quantity.
  const figures = numeric.filter((at) => !/(^|[_ ])id$/i.test(nameAt(at)));
  // A text that comes first and differs in each row is what the rows are grouped by.
  const isByFirst =
    !numeric.includes(0) &&
    result.rows.length <= MOST_BARS &&
    new Set(result.rows.map(([cell]) => cell)).size === result.rows.length;
  const x =
    places.find((at) => String(at) === choices.get("x")) ??
    (isByFirst ? 0 : undefined) ??
    places.find((at) => isTime(columns[at])) ??
    places.find((at) => !numeric.includes(at)) ??
    0;
  const others = figures.filter((at) => at !== x);
  /** @type {[string, string][]} */
  const measures = numeric.map((at) => [String(at), nameAt(at)]);
  if (others.length > 1 && others.length <= SERIES_COLOURS.length) {
    measures.push([ALL, others.map(nameAt).join(", ")]);
  }
  measures.push([COUNT, "Number of rows"]);
  const y = measures.find(([id]) => id === choices.get("y"))?.[0] ?? String(others[0] ?? COUNT);
  const hasScale = isTime(columns[x]) || numeric.includes(x);
  const isFunction =
    y === COUNT || new Set(result.rows.map((row) => row[x])).size === result.rows.length;
  const usual = !hasScale ? "bar" : isTime(columns[x]) && isFunction ? "line" : "scatter";
  const { kind, most } = /** @type {(typeof KINDS)[number]} */ (
    KINDS.find((one) => one.kind === choices.get("kind")) ?? KINDS.find((one) => one.kind === usual)
  );

  const ys = y === ALL ? others : [Number(y)];
  const all =
    y === COUNT
      ? counted(result.rows, x)
      : result.rows.map((row) => [x, ...ys].map((at) => row[at] ?? null));
  const isToScale = hasScale && kind !== "bar";
  const placed = isToScale
    ? all.filter(([cell]) => cell && !/^-?(infinity|nan)$/i.test(cell))
    : all;
  const shown = placed.slice(0, most);
  if (isToScale) {
    shown.sort(([one], [other]) =>
      numeric.includes(x) ? Number(one) - Number(other) : String(one) < String(other) ? -1 : 1,
    );
  }
  const series = (y === COUNT ? ["Number of rows"] : ys.map(nameAt)).map((name, at) => ({
    name,
    values: shown.map((row) => figureOf(row[at + 1])),
  }));
  const noun = y === COUNT ? "value" : "row";
  const title = `${series.map(({ name }) => name).join(", ")} by ${nameAt(x)}`;
  const remarks = [
    result.isCut && `Drawn from only the first ${count(result.rows.length, "row")} of the result.`,
    shown.length < placed.length &&
      `Shows the ${y === COUNT ? `${number(most)} most frequent` : `first ${number(most)}`} of ${count(placed.length, noun)}.`,
    placed.length < all.length &&
      `Leaves out ${count(all.length - placed.length, noun)} without a place on the axis.`,
  ].filter(Boolean);
  if (result.rows.length === 0) {
    return empty("Nothing to draw", "The query gives no rows.");
  }
  return h(
    Fragment,
    null,
    div(
      { class: "sql-tools" },
      choice(
        "Kind",
        kind,
        KINDS.map((one) => [one.kind, one.title]),
        (kind) => ({ kind }),
      ),
      choice("Show", y, measures, (y) => ({ y })),
      choice(
        "By",
        String(x),
        places.map((at) => [String(at), nameAt(at)]),
        (x) => ({ x }),
      ),
      p({ class: "muted", role: "status" }, remarks.join(" ")),
    ),
    div(
      { class: "sql-plot" },
      h(Chart, { kind, title, series, labels: shown.map(([cell]) => cell ?? "NULL") }),
    ),
  );
}

/** @param {Cell | undefined} cell */
function figureOf(cell) {
  return cell && Number.isFinite(Number(cell)) ? Number(cell) : null;
}

/**
 * Each value of a column with its number of rows, the most frequent first.
 * @param {Cell[][]} rows
 * @param {number} column
 */
function counted(rows, column) {
  /** @type {Map<Cell, number>} */
  const counts = new Map();
  for (const { [column]: cell = null } of rows) {
    counts.set(cell, (counts.get(cell) ?? 0) + 1);
  }
  return [...counts]
    .sort((one, other) => other[1] - one[1])
    .map(([cell, times]) => [cell, String(times)]);
}

/**
 * @param {string} title
 * @param {string} chosen
 * @param {[string, string][]} options
 * @param {(id: string) => Choices} change
 */
function choice(title, chosen, options, change) {
  return label(
    {},
    title,
    select(
      {
        value: chosen,
        "aria-label": title,
        onChange: (event) => go(hrefWith(change(event.currentTarget.value)), { replace: true }),
      },
      options.map(([id, text]) => option({ value: id }, text)),
    ),
  );
}
