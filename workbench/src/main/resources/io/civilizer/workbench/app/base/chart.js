/** A bar, line or scatter chart in the page's colours. It fills its parent. */
/** @import * as ChartJs from "chart.js" */
import { d3 } from "app/base/d3.js";
import "chart.js/global";
import { canvas, div } from "app/base/html.js";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/**
 * @typedef {"bar" | "line" | "scatter"} ChartKind
 * @typedef {{ name: string, values: (number | null)[] }} Series
 * @typedef {{ kind: ChartKind, labels: string[], series: Series[], title: string }} ChartProps
 */

const Drawing = /** @type {typeof ChartJs.Chart} */ (Reflect.get(globalThis, "Chart"));

/** The variables of base.css that tell series apart. */
export const SERIES_COLOURS = ["accent", "warning", "good", "bad", "muted"];

const DAY_MILLIS = 86_400_000;
const TIME_TICKS = 8;

/**
 * A line or a scatter whose labels are all numbers, or all dates and times, is drawn to scale.
 * @param {ChartProps} props `title` is its name for those who cannot see it
 */
export function Chart(props) {
  const element = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const scheme = useColourScheme();
  useLayoutEffect(() => {
    const drawing = element.current && new Drawing(element.current, design(props, element.current));
    return () => drawing?.destroy();
  }, [JSON.stringify(props), scheme]);
  return div({ class: "chart" }, canvas({ ref: element, role: "img", "aria-label": props.title }));
}

/** A value that changes when the system or the user goes from light to dark. */
function useColourScheme() {
  const [changes, setChanges] = useState(0);
  useEffect(() => {
    const note = () => setChanges((before) => before + 1);
    const system = matchMedia("(prefers-color-scheme: dark)");
    const user = new MutationObserver(note);
    system.addEventListener("change", note);
    user.observe(document.documentElement, { attributeFilter: ["style"] });
    return () => {
      system.removeEventListener("change", note);
      user.disconnect();
    };
  }, []);
  return changes;
}

/**
 * Where the labels lie on an axis, if they have a scale.
 * @param {string[]} labels
 * @returns {{ places: number[], time?: { ticks: number[], text: (place: string | number) => string } } | null}
 */
function scaleOf(labels) {
  if (labels.every((label) => label.trim() && Number.isFinite(Number(label)))) {
    return { places: labels.map(Number) };
  }
  const places = labels.map((label) => {
    const [, day, time = "00:00"] = label.match(/^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:[\d:.]+))?/) ?? [];
    return day ? Date.parse(`${day}T${time}Z`) : Number.NaN;
  });
  if (places.some(Number.isNaN)) {
    return null;
  }
  const [first = 0, last = 0] = d3.extent(places);
  // Days get no ticks between them.
  const unit = places.every((place) => place % DAY_MILLIS === 0) ? DAY_MILLIS : 1000;
  const wanted = Math.min(TIME_TICKS, Math.ceil((last - first) / unit));
  const ticks = d3.utcTicks(new Date(first), new Date(last), wanted).map(Number);
  const areWhole = (/** @type {number} */ millis) => ticks.every((tick) => tick % millis === 0);
  const length = areWhole(DAY_MILLIS) ? 10 : areWhole(60_000) ? 16 : 19;
  return {
    places,
    time: { ticks, text: (at) => new Date(at).toISOString().slice(0, length).replace("T", " ") },
  };
}

/**
 * @param {ChartProps} props
 * @param {HTMLElement} element
 * @returns {ChartJs.ChartConfiguration<ChartKind, (number | ChartJs.Point | null)[], string>}
 */
function design({ kind, labels, series }, element) {
  // A canvas knows no variables, and a variable's own text is still `light-dark(...)`.
  const colour = (/** @type {string | undefined} */ variable) => {
    element.style.color = `var(--${variable})`;
    return getComputedStyle(element).color;
  };
  const scale = kind === "bar" || new Set(labels).size < 2 ? null : scaleOf(labels);
  const font = { family: getComputedStyle(element).fontFamily, size: 11 };
  const ticks = { color: colour("muted"), font };
  const isWhole = series.every(({ values }) => values.every((y) => Number.isInteger(y ?? 0)));
  const line = { color: colour("line") };
  return {
    type: scale || kind === "bar" ? kind : "line",
    data: {
      labels: scale ? undefined : labels,
      datasets: series.map(({ name, values }, at) => ({
        label: name,
        data: scale ? values.map((y, row) => ({ x: scale.places[row] ?? null, y })) : values,
        backgroundColor: colour(SERIES_COLOURS[at % SERIES_COLOURS.length]),
        borderColor: colour(SERIES_COLOURS[at % SERIES_COLOURS.length]),
        borderWidth: kind === "line" ? 1.5 : 0,
        borderRadius: 2,
        maxBarThickness: 48,
        pointRadius: kind === "line" && values.length > 60 ? 1 : 2.5,
        showLine: kind === "line",
      })),
    },
    options: {
      animation: false,
      locale: "en",
      maintainAspectRatio: false,
      interaction: { mode: kind === "scatter" ? "nearest" : "index", intersect: false },
      scales: {
        x: scale
          ? {
              type: "linear",
              bounds: scale.time ? "data" : "ticks",
              afterBuildTicks: (axis) => {
                axis.ticks = scale.time?.ticks.map((value) => ({ value })) ?? axis.ticks;
              },
              border: line,
              grid: { display: false },
              ticks: {
                ...ticks,
                maxRotation: 0,
                precision: scale.places.every(Number.isInteger) ? 0 : undefined,
                autoSkipPadding: 16,
                ...(scale.time && { callback: scale.time.text }),
              },
            }
          : { type: "category", border: line, grid: { display: false }, ticks },
        y: {
          beginAtZero: kind === "bar",
          border: { display: false },
          grid: line,
          ticks: { ...ticks, precision: isWhole ? 0 : undefined },
        },
      },
      plugins: {
        legend: {
          display: series.length > 1,
          align: "end",
          labels: { ...ticks, boxWidth: 8, boxHeight: 8 },
        },
        tooltip: {
          backgroundColor: colour("text"),
          titleColor: colour("surface"),
          bodyColor: colour("surface"),
          callbacks: {
            title: ([item]) => item && labels[item.dataIndex],
            label: (item) => `${item.dataset.label}: ${item.parsed.y}`,
          },
        },
      },
    },
  };
}
