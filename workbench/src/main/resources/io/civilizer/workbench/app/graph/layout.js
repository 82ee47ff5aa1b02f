/** Where each table stands. The same tables and links always give the same picture. */

/** @import { Link, Node } from "app/graph/model.js" */
import { d3 } from "app/base/d3.js";
import { LINK_LENGTH, spanningTree, spread } from "app/graph/forces.js";
import { neighbours } from "app/graph/model.js";
import { widthOf } from "app/graph/text.js";

/**
 * @typedef {{ x: number, y: number, width: number, height: number }} Box
 * @typedef {{ id: string, x: number, y: number, radius: number, room?: number, sides?: number[] }} Place
 *   A table in a block or a stack has `room` for its name at its right. Another has the `sides` for
 *   it, best first.
 * @typedef {Box & { places: Place[], source?: string }} Part
 *   Tables that are linked, or the block of those of one `source` that are not.
 * @typedef {{ places: Map<string, Place>, blocks: Part[], bounds: Box }} Layout
 */

export const ROW_HEIGHT = 28;
export const STACK_STEP = 56;
const MOST_STACKED = 4;
const BESIDE_NAME = 30;
const WIDEST_NAME = 260;
const BLOCK_PADDING = 16;
export const BLOCK_HEAD = 36;
const ABOVE = 1;
const GAP = 24;
const MILLIS_AT_A_TIME = 12;

/**
 * Works in short turns, so that the page stays alive.
 * @param {Node[]} nodes
 * @param {Link[]} links
 * @param {number} aspect the shape that the whole picture aims at, as width by height
 * @param {AbortSignal} signal
 * @returns {Promise<Layout>}
 */
export async function layOut(nodes, links, aspect, signal) {
  const next = neighbours(
    nodes.map((node) => node.id),
    links,
  );
  const degree = (/** @type {Node} */ node) => next.get(node.id)?.size ?? 0;
  const byId = new Map(nodes.map((node) => [node.id, node]));
  // A table that refers only to itself is not listed as one without links.
  const linked = new Set(links.flatMap((link) => [link.from.id, link.to.id]));
  let turnStart = performance.now();
  const pause = async () => {
    if (performance.now() - turnStart > MILLIS_AT_A_TIME) {
      await new Promise((resume) => setTimeout(resume));
      signal.throwIfAborted();
      turnStart = performance.now();
    }
  };

  /** @type {Part[]} */
  const parts = [];
  /** @type {Set<string>} */
  const seen = new Set();
  for (const hub of d3.sort(nodes, (node) => -degree(node))) {
    if (linked.has(hub.id) && !seen.has(hub.id)) {
      seen.add(hub.id);
      const tree = spanningTree(hub.id, next, seen);
      const part = await spread(tree, next, (id) => radiusOf(byId.get(id)?.rows ?? 0), pause);
      const members = d3
        .sort(part.places, (place) => place.x)
        .flatMap(({ id }) => byId.get(id) ?? []);
      const isStacked = members.length <= MOST_STACKED && roomFor(members) > LINK_LENGTH * 0.8;
      parts.push(isStacked ? stack(members) : part);
    }
  }
  const alone = d3.groups(
    nodes.filter((node) => !linked.has(node.id)),
    (node) => node.schema,
  );
  const area =
    d3.sum(parts, (part) => (part.width + GAP) * (part.height + GAP)) +
    d3.sum(alone, ([, group]) => group.length * ROW_HEIGHT * (roomFor(group) + BESIDE_NAME));
  const width = Math.max(1.1 * Math.sqrt(area * aspect), ...parts.map((part) => part.width));
  const blocks = alone.map(([source, group]) => block(source, group, width));
  pack(blocks, width, pack(parts, width, 0));
  const all = [...parts, ...blocks];
  const bounds = {
    x: 0,
    y: 0,
    width: d3.max(all, (part) => part.x + part.width) ?? 0,
    height: d3.max(all, (part) => part.y + part.height) ?? 0,
  };
  // A link to the table itself loops above it, so the name keeps out of there.
  const looped = new Set(links.flatMap(({ from, to }) => (from.id === to.id ? from.id : [])));
  const places = all.flatMap((part) =>
    part.places.map((place) => ({
      ...place,
      x: place.x + part.x,
      y: place.y + part.y,
      sides: place.sides?.filter((side) => side !== ABOVE || !looped.has(place.id)),
    })),
  );
  return { places: new Map(places.map((place) => [place.id, place])), blocks, bounds };
}

/** @param {number} rows */
function radiusOf(rows) {
  return Math.min(28, 9 + 2.8 * Math.log10(rows + 1));
}

/** @param {Node[]} nodes */
function roomFor(nodes) {
  return Math.min(WIDEST_NAME, d3.max(nodes, (node) => widthOf(node.table) + 1) ?? 0);
}

/**
 * A few linked tables below each other, for names that are too long to stand side by side.
 * @param {Node[]} nodes
 * @returns {Part}
 */
function stack(nodes) {
  return {
    x: 0,
    y: 0,
    width: WIDEST_NAME + BESIDE_NAME - GAP,
    height: (nodes.length - 1) * STACK_STEP + 30,
    places: nodes.map(({ id }, at) => ({
      id,
      x: BLOCK_PADDING + 5,
      y: 12 + at * STACK_STEP,
      radius: 8,
      room: WIDEST_NAME - 20,
    })),
  };
}

/**
 * The tables in columns, in the order of their names.
 * @param {string} source
 * @param {Node[]} nodes
 * @param {number} widest
 * @returns {Part}
 */
function block(source, nodes, widest) {
  const room = Math.max(roomFor(nodes), Math.min(WIDEST_NAME, widthOf(source) + 100));
  const pitch = room + BESIDE_NAME;
  const columns = Math.max(1, Math.min(Math.round(widest / pitch), Math.ceil(nodes.length / 8)));
  const rows = Math.ceil(nodes.length / columns);
  return {
    source,
    x: 0,
    y: 0,
    width: Math.ceil(nodes.length / rows) * pitch + BLOCK_PADDING,
    height: BLOCK_HEAD + rows * ROW_HEIGHT + BLOCK_PADDING / 2,
    places: nodes.map((node, at) => ({
      id: node.id,
      x: BLOCK_PADDING + 5 + Math.floor(at / rows) * pitch,
      y: BLOCK_HEAD + ((at % rows) + 0.5) * ROW_HEIGHT,
      radius: 5,
      room,
    })),
  };
}

/**
 * Moves each part, the highest first, to the first corner that is free. Gives the top of what is next.
 * @param {Box[]} parts
 * @param {number} limit of the width
 * @param {number} top
 */
function pack(parts, limit, top) {
  /** @type {Box[]} */
  const placed = [];
  let corners = [{ x: 0, y: top }];
  /** @type {(a: Box, b: Box) => boolean} */
  const isBefore = (a, b) => a.x + a.width + GAP <= b.x || a.y + a.height + GAP <= b.y;
  let bottom = top;
  for (const part of d3.sort(parts, ({ height }) => -height)) {
    const free = corners.find((corner) => {
      const box = { ...corner, width: part.width, height: part.height };
      return (
        box.x + box.width <= limit &&
        placed.every((other) => isBefore(other, box) || isBefore(box, other))
      );
    });
    const { x, y } = Object.assign(part, free ?? { x: 0, y: bottom });
    placed.push(part);
    bottom = Math.max(bottom, y + part.height + GAP);
    corners = [
      ...corners.filter((corner) => corner !== free),
      { x: x + part.width + GAP, y },
      { x, y: y + part.height + GAP },
    ].sort((a, b) => a.y - b.y || a.x - b.x);
  }
  return bottom;
}
