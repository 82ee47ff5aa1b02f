/** The lines of the links. */
/** @import { Layout, Place } from "app/graph/layout.js" */
/** @import { Link } from "app/graph/model.js" */
import { d3 } from "app/base/d3.js";
import { STACK_STEP } from "app/graph/layout.js";

/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ link: Link, line: string, head: string, middle: Point, length: number }} Curve
 */

/**
 * Links between the same two tables bow apart, so that each can be clicked.
 * @param {Link[]} links
 * @param {Layout} layout
 * @returns {Curve[]}
 */
export function curvesOf(links, { places }) {
  const bundles = d3.groups(links, (link) => JSON.stringify([link.from.id, link.to.id].sort()));
  return bundles.flatMap(([, bundle]) =>
    d3
      .sort(bundle, (link) => link.key)
      .flatMap((link, at) => {
        const from = places.get(link.from.id);
        const to = places.get(link.to.id);
        if (!from || !to) {
          return [];
        }
        // A link within a column of tables goes round those between its ends.
        const drop = to.y - from.y;
        const isColumn = from.x === to.x;
        const detour =
          isColumn && Math.round(Math.abs(drop)) !== STACK_STEP ? Math.sign(drop) * 44 : 0;
        const apart = (isColumn ? 20 : 44) * (from.id < to.id ? 1 : -1);
        const bow = detour + (at - (bundle.length - 1) / 2) * apart;
        return { link, ...(from === to ? loop(from, at) : arc(from, to, bow)) };
      }),
  );
}

/**
 * @param {Place} from
 * @param {Place} to
 * @param {number} bow
 */
function arc(from, to, bow) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const pull = {
    x: (from.x + to.x) / 2 - ((to.y - from.y) * bow) / length,
    y: (from.y + to.y) / 2 + ((to.x - from.x) * bow) / length,
  };
  const start = toward(from, pull, from.radius + 3);
  const end = toward(to, pull, to.radius + 9);
  return {
    line: `M${at(start)}Q${at(pull)} ${at(end)}`,
    head: arrowhead(to, pull),
    middle: { x: (start.x + 2 * pull.x + end.x) / 4, y: (start.y + 2 * pull.y + end.y) / 4 },
    length,
  };
}

/**
 * @param {Place} place
 * @param {number} rank among the table's links to itself
 */
function loop(place, rank) {
  const reach = place.radius + 42 + 20 * rank;
  const out = { x: place.x - reach * 0.7, y: place.y - reach };
  const back = { x: place.x + reach * 0.7, y: place.y - reach };
  const start = toward(place, out, place.radius + 3);
  const end = toward(place, back, place.radius + 9);
  return {
    line: `M${at(start)}C${at(out)} ${at(back)} ${at(end)}`,
    head: arrowhead(place, back),
    middle: { x: place.x, y: (start.y + 6 * out.y + end.y) / 8 },
    length: 3 * reach,
  };
}

/**
 * @param {Place} target
 * @param {Point} source
 */
function arrowhead(target, source) {
  const tip = toward(target, source, target.radius + 3);
  const base = toward(target, source, target.radius + 11);
  const [x, y] = [(base.y - tip.y) * 0.45, (tip.x - base.x) * 0.45];
  return `M${at(tip)}L${base.x + x},${base.y + y} ${base.x - x},${base.y - y}Z`;
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} distance
 */
function toward(from, to, distance) {
  const share = distance / Math.hypot(to.x - from.x, to.y - from.y);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** @param {Point} point */
function at({ x, y }) {
  return `${x.toFixed(1)},${y.toFixed(1)}`;
}
