/** Where each table stands. The same tables and links always give the same picture. */
/** @import { SimulationNodeDatum } from "d3" */
/** @import { Link, Node } from "app/graph/model.js" */
import { d3 } from "app/graph/d3.js";
import { neighbours } from "app/graph/model.js";
import { widthOf } from "app/graph/text.js";

/**
 * @typedef {{ x: number, y: number, width: number, height: number }} Box
 * @typedef {{ id: string, x: number, y: number, radius: number, room?: number, sides?: number[] }} Place
 *   A table in a block has `room` for its name at its right. Another has {@link freeSides}.
 * @typedef {Box & { places: Place[], source?: string }} Part
 *   Tables that are linked, or the block of those of one `source` that are not.
 * @typedef {{ places: Map<string, Place>, blocks: Part[], bounds: Box }} Layout
 */

const LINK_LENGTH = 150;
const ROW_HEIGHT = 26;
const WIDEST_NAME = 260;
const BLOCK_PADDING = 16;
export const BLOCK_HEAD = 36;
const GAP = 24;
/** The shape that the whole picture aims at, as width by height. */
const ASPECT = 1.25;
const MILLIS_AT_A_TIME = 12;

/**
 * Works in short turns, so that the page stays alive.
 * @param {Node[]} nodes
 * @param {Link[]} links
 * @param {AbortSignal} signal
 * @returns {Promise<Layout>}
 */
export async function layOut(nodes, links, signal) {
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
      parts.push(await spread(tree, next, (id) => radiusOf(byId.get(id)?.rows ?? 0), pause));
    }
  }
  const alone = nodes.filter((node) => !linked.has(node.id));
  const blocks = d3.groups(alone, (node) => node.schema).map((group) => block(...group));
  const all = [parts, blocks].flatMap((kind) => d3.sort(kind, (part) => -part.height));
  const bounds = pack(all);
  const places = all.flatMap((part) =>
    part.places.map((place) => ({ ...place, x: place.x + part.x, y: place.y + part.y })),
  );
  return { places: new Map(places.map((place) => [place.id, place])), blocks, bounds };
}

/** @param {number} rows */
function radiusOf(rows) {
  return Math.min(28, 9 + 2.8 * Math.log10(rows + 1));
}

/**
 * The shortest ways from a table to those that have not been seen.
 * @param {string} root
 * @param {Map<string, Set<string>>} next
 * @param {Set<string>} seen
 */
function spanningTree(root, next, seen) {
  /** @type {Map<string, string[]>} */
  const children = new Map([[root, []]]);
  for (const [id, found] of children) {
    for (const other of next.get(id) ?? []) {
      if (!seen.has(other)) {
        seen.add(other);
        found.push(other);
        children.set(other, []);
      }
    }
  }
  return d3.hierarchy(root, (id) => children.get(id));
}

/**
 * Forces untangle the tables, from a start in rings around the one with the most links.
 * @param {import("d3").HierarchyNode<string>} tree
 * @param {Map<string, Set<string>>} next
 * @param {(id: string) => number} radius
 * @param {() => Promise<void>} pause
 * @returns {Promise<Part>}
 */
async function spread(tree, next, radius, pause) {
  /** @type {import("d3").PartitionLayout<string>} */
  const sectors = d3.partition();
  /** @type {(Place & SimulationNodeDatum)[]} */
  const places = sectors(tree.count())
    .descendants()
    .map(({ data: id, depth, x0, x1 }) => ({
      id,
      radius: radius(id),
      x: depth * LINK_LENGTH * Math.cos(Math.PI * (x0 + x1)),
      y: depth * LINK_LENGTH * Math.sin(Math.PI * (x0 + x1)),
    }));
  const springs = places.flatMap(({ id: source }) =>
    [...(next.get(source) ?? [])].filter((id) => id > source).map((target) => ({ source, target })),
  );
  const ticks = places.length > 200 ? 90 : 240;
  const simulation = d3
    .forceSimulation(places)
    .stop()
    .alphaDecay(1 - 0.005 ** (1 / ticks))
    .force(
      "links",
      d3
        .forceLink(springs)
        .id((place) => /** @type {Place} */ (place).id)
        .distance(LINK_LENGTH * 0.85),
    )
    .force("apart", d3.forceManyBody().strength(-900).theta(1.1))
    .force("room", d3.forceCollide(52))
    .force("x", d3.forceX().strength(0.035))
    .force("y", d3.forceY().strength(0.035 * ASPECT));
  for (let tick = 0; tick < ticks; tick++) {
    simulation.tick();
    await pause();
  }
  layFlat(places);
  const byId = d3.index(places, (place) => place.id);
  const [left = 0, right = 0] = d3.extent(places, (place) => place.x);
  const [top = 0, bottom = 0] = d3.extent(places, (place) => place.y);
  return {
    x: 0,
    y: 0,
    width: right - left + 140,
    height: bottom - top + 124,
    places: places.map((place) => ({
      id: place.id,
      radius: place.radius,
      x: place.x - left + 70,
      y: place.y - top + 60,
      sides: freeSides(
        place,
        [...(next.get(place.id) ?? [])].flatMap((id) => byId.get(id) ?? []),
      ),
    })),
  };
}

/**
 * Below (0), above (1), right (2) and left (3): first those in which no link leaves the table.
 * @param {Place} place
 * @param {Place[]} others
 */
function freeSides(place, others) {
  const angles = others.map((other) => Math.atan2(other.y - place.y, other.x - place.x));
  // A label is wide, so a link crosses it sooner below or above the table than beside it.
  const crossings = [
    d3.sum(angles, (angle) => Number(Math.sin(angle) > 0.55)),
    d3.sum(angles, (angle) => Number(Math.sin(angle) < -0.55)),
    d3.sum(angles, (angle) => Number(Math.cos(angle) > 0.8)),
    d3.sum(angles, (angle) => Number(Math.cos(angle) < -0.8)),
  ];
  return d3.sort([0, 1, 2, 3], (side) => crossings[side]);
}

/**
 * Turns the places until their longest extent is level, as screens are wider than high.
 * @param {Place[]} places
 */
function layFlat(places) {
  const midX = d3.mean(places, (place) => place.x) ?? 0;
  const midY = d3.mean(places, (place) => place.y) ?? 0;
  const angle =
    Math.atan2(
      d3.sum(places, ({ x, y }) => 2 * (x - midX) * (y - midY)),
      d3.sum(places, ({ x, y }) => (x - midX) ** 2 - (y - midY) ** 2),
    ) / 2;
  for (const place of places) {
    const { x, y } = place;
    place.x = x * Math.cos(angle) + y * Math.sin(angle);
    place.y = y * Math.cos(angle) - x * Math.sin(angle);
  }
}

/**
 * The tables in columns, in the order of their names.
 * @param {string} source
 * @param {Node[]} nodes
 * @returns {Part}
 */
function block(source, nodes) {
  const widest = d3.max(nodes, (node) => widthOf(node.table)) ?? 0;
  const room = Math.min(WIDEST_NAME, Math.max(widest, widthOf(source) + 70, 110)) + 1;
  const pitch = room + 30;
  const columns = Math.max(1, Math.round(Math.sqrt((nodes.length * ROW_HEIGHT * ASPECT) / pitch)));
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
 * Moves each part in turn to the highest corner that is free, and gives the bounds of all.
 * @param {Box[]} parts
 */
function pack(parts) {
  const area = d3.sum(parts, (part) => (part.width + GAP) * (part.height + GAP));
  const widest = d3.max(parts, (part) => part.width) ?? 0;
  const limit = Math.max(widest, 1.1 * Math.sqrt(area * ASPECT));
  /** @type {Box[]} */
  const placed = [];
  let corners = [{ x: 0, y: 0 }];
  /** @type {(a: Box, b: Box) => boolean} */
  const isBefore = (a, b) => a.x + a.width + GAP <= b.x || a.y + a.height + GAP <= b.y;
  let bottom = 0;
  for (const part of parts) {
    const free = corners.find((corner) => {
      const box = { ...corner, width: part.width, height: part.height };
      return (
        box.x + box.width <= limit &&
        placed.every((other) => isBefore(other, box) || isBefore(box, other))
      );
    });
    const { x, y } = Object.assign(part, free ?? { x: 0, y: bottom + GAP });
    placed.push(part);
    bottom = Math.max(bottom, y + part.height);
    corners = [
      ...corners.filter((corner) => corner !== free),
      { x: x + part.width + GAP, y },
      { x, y: y + part.height + GAP },
    ].sort((a, b) => a.y - b.y || a.x - b.x);
  }
  return { x: 0, y: 0, width: d3.max(parts, (part) => part.x + part.width) ?? 0, height: bottom };
}
