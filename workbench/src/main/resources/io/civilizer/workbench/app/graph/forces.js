/** Spreads out tables that are linked with each other. */
/** @import { SimulationNodeDatum } from "d3" */
/** @import { Part, Place } from "app/graph/layout.js" */
import { d3 } from "app/base/d3.js";

export const LINK_LENGTH = 150;
/** Short of half a turn, or three tables would start in a line, which no force could bend. */
const FAN = 3;

/**
 * The shortest ways from a table to those that have not been seen.
 * @param {string} root
 * @param {Map<string, Set<string>>} next
 * @param {Set<string>} seen
 */
export function spanningTree(root, next, seen) {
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
export async function spread(tree, next, radius, pause) {
  /** @type {import("d3").PartitionLayout<string>} */
  const sectors = d3.partition();
  /** @type {(Place & SimulationNodeDatum)[]} */
  const places = sectors(tree.count())
    .descendants()
    .map(({ data: id, depth, x0, x1 }) => ({
      id,
      radius: radius(id),
      x: depth * LINK_LENGTH * Math.cos(FAN * (x0 + x1)),
      y: depth * LINK_LENGTH * Math.sin(FAN * (x0 + x1)),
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
    .force("y", d3.forceY().strength(0.045));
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
