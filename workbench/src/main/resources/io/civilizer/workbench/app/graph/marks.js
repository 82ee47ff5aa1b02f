/** The shapes of the graph. A click on one finds its table or its link in `data-` attributes. */
/** @import { Colours } from "app/graph/colours.js" */
/** @import { Curve } from "app/graph/curves.js" */
/** @import { Label, Wish } from "app/graph/labels.js" */
/** @import { Layout } from "app/graph/layout.js" */
import { classes, path, rect, tag } from "app/base/html.js";

/**
 * @typedef {object} Emphasis
 * @property {string} [selected] a table's id or a link's key
 * @property {Set<string> | null} lit the tables and links that stand out, if any do
 * @property {Set<string>} matches the tables that the search has found
 */

export const g = tag("g");
const circle = tag("circle");
const text = tag("text");
const title = tag("title");
const tspan = tag("tspan");

export const SELECTED_ID = "graph-selected";

/**
 * @param {string} key
 * @param {Emphasis} emphasis
 */
export function stateOf(key, { selected, lit, matches }) {
  return classes(
    key === selected && "is-selected",
    matches.has(key) && "is-match",
    lit && (lit.has(key) ? "is-lit" : "is-dim"),
  );
}

/**
 * @param {string} key
 * @param {Emphasis} emphasis
 */
function asOption(key, { selected }) {
  return /** @type {const} */ ({
    key,
    id: key === selected ? SELECTED_ID : undefined,
    role: "option",
    "aria-label": key,
    "aria-selected": key === selected,
  });
}

/** @param {Layout} layout */
export function blockMarks(layout) {
  return layout.blocks.map(({ x, y, width, height }) =>
    rect({ class: "graph-block", x, y, width, height, rx: 10 }),
  );
}

/**
 * @param {Curve} curve
 * @param {Emphasis} emphasis
 */
export function linkMark({ link, line, head }, emphasis) {
  return g(
    {
      ...asOption(link.key, emphasis),
      class: classes(
        "graph-link",
        link.isCopy && "is-copy",
        `is-${link.origin}`,
        stateOf(link.key, emphasis),
      ),
      "data-link": link.key,
    },
    title({}, link.key),
    path({ class: "graph-reach", d: line }),
    path({ class: "graph-line", d: line }),
    path({ class: "graph-head", d: head }),
  );
}

/**
 * @param {Wish} wish
 * @param {Colours} colours
 * @param {Emphasis} emphasis
 */
export function tableMark({ node, place }, colours, emphasis) {
  const { x: cx, y: cy, radius } = place;
  return g(
    {
      ...asOption(node.id, emphasis),
      class: classes("graph-table", stateOf(node.id, emphasis)),
      style: { color: colours.of(node) },
      "data-table": node.id,
    },
    title({}, node.id),
    circle({ class: "graph-halo", cx, cy, r: radius + 4 }),
    circle({ class: "graph-dot", cx, cy, r: radius }),
    radius >= 11 &&
      path({ class: "graph-glyph", d: `M${cx - 5.5},${cy - 4.5}h11v9h-11zm0 3h11m-7 0v6` }),
  );
}

/**
 * @param {Label} label
 * @param {Emphasis} emphasis
 */
export function labelMark(label, emphasis) {
  const { key, node, link, note, side = "start", width, height } = label;
  const x = label.x + (side === "middle" ? width / 2 : side === "end" ? width : 0);
  const line = note ? height / 2 : height;
  return g(
    {
      key,
      class: classes(
        "graph-label",
        link && "of-link",
        label.isRow && "of-row",
        node || link ? stateOf(key, emphasis) : "of-block",
      ),
      "data-table": node?.id,
      "data-link": link?.key,
    },
    node && title({}, node.id),
    rect({ x: label.x - 3, y: label.y, width: width + 6, height: line, rx: 3 }),
    text(
      { x, y: label.y + line * 0.76, "text-anchor": side },
      label.text,
      note && tspan({ x, dy: line }, note),
    ),
  );
}
