import { path, svg } from "app/base/html.js";

/** Strokes in a square of 16. */
const SHAPES = {
  sources: "M3 4c0-2.4 10-2.4 10 0S3 6.4 3 4v8c0 2.4 10 2.4 10 0V4M3 8c0 2.4 10 2.4 10 0",
  graph:
    "M2 8a2 2 0 1 0 4 0 2 2 0 0 0-4 0m8-4a2 2 0 1 0 4 0 2 2 0 0 0-4 0m0 8a2 2 0 1 0 4 0 2 2 0 0 0-4 0M6 7l4-2M6 9l4 2",
  table: "M2 3h12v10H2zM2 6.5h12M2 9.8h12M6.5 3v10",
  clean: "M7 3l1.4 3.6L12 8l-3.6 1.4L7 13 5.6 9.4 2 8l3.6-1.4zM13 2v3m-1.5-1.5h3",
  entities:
    "M3.5 5.5a2.5 2.5 0 1 0 5 0 2.5 2.5 0 0 0-5 0M1.5 13.5c.5-4.5 8.5-4.5 9 0M10.5 3.2c2.5.8 2.5 3.8 0 4.6m2 2.7c1.2.6 1.8 1.6 2 3",
  compose: "M2 8a4 4 0 1 0 8 0 4 4 0 0 0-8 0m4 0a4 4 0 1 0 8 0 4 4 0 0 0-8 0",
  sql: "M5 4.5L1.5 8 5 11.5m6-7L14.5 8 11 11.5M9 3l-2 10",
  history: "M2 8a6 6 0 1 0 12 0A6 6 0 0 0 2 8m6-3.5V8l2.5 1.5",
  search: "M2.5 7a4.5 4.5 0 1 0 9 0 4.5 4.5 0 0 0-9 0m7.8 3.3L14 14",
  filter: "M2.5 3.5h11L9.3 8.7v4.3l-2.6-1.3v-3z",
  theme: "M13.5 9.5a5.8 5.8 0 1 1-7-7 5.2 5.2 0 0 0 7 7",
  close: "M4 4l8 8m0-8l-8 8",
  check: "M3 8.5l3.2 3.2L13 4.5",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10",
  swap: "M3 5.5h10L10.5 3M13 10.5H3L5.5 13",
  copy: "M5.5 5.5h8v8h-8zM3 10.5h-.5v-8h8V3",
  undo: "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  arrow: "M3 8h10M9 4l4 4-4 4",
  down: "M4 6l4 4 4-4",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3m0 2v.1",
  key: "M2 10.5a3 3 0 1 0 6 0 3 3 0 0 0-6 0m5.2-2.2L13.5 2M11 4.5l2 2",
  leave: "M6.5 2.5h-4v11h4M6.5 8H14m-3-3l3 3-3 3",
};

/** @typedef {keyof typeof SHAPES} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg(
    { class: "icon", viewBox: "0 0 16 16", "aria-hidden": true },
    path({ d: SHAPES[name] }),
  );
}
