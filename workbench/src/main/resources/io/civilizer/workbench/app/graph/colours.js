/** What the colours of the tables mean. */
/** @import { Node } from "app/graph/model.js" */

import { d3 } from "app/base/d3.js";
import { toneOf } from "app/base/widgets.js";

/** @typedef {{ of: (node: Node) => string, legend: { text: string, colour: string }[] }} Colours */

const SERIES = 6;
const NEUTRAL = "var(--muted)";

/**
 * The largest sources have a colour each, and any others share one.
 * @param {Node[]} nodes
 * @returns {Colours}
 */
export function bySource(nodes) {
  const sources = d3.groupSort(
    nodes,
    (group) => -group.length,
    (node) => node.schema,
  );
  const legend = sources
    .slice(0, SERIES)
    .map((text, at) => ({ text, colour: `var(--series-${at + 1})` }));
  const others = sources.length - legend.length;
  return {
    of: (node) => legend.find(({ text }) => text === node.schema)?.colour ?? NEUTRAL,
    legend: others > 0 ? [...legend, { text: `${others} more`, colour: NEUTRAL }] : legend,
  };
}

/**
 * @param {Node[]} nodes
 * @returns {Colours}
 */
export function byCleanliness(nodes) {
  const unknown = nodes.some((node) => node.cleanliness === null);
  return {
    of: (node) => (node.cleanliness === null ? NEUTRAL : `var(--${toneOf(node.cleanliness)})`),
    legend: [
      { text: "99% or more", colour: "var(--good)" },
      { text: "95% to 99%", colour: "var(--warning)" },
      { text: "Under 95%", colour: "var(--bad)" },
      ...(unknown ? [{ text: "Not known", colour: NEUTRAL }] : []),
    ],
  };
}
