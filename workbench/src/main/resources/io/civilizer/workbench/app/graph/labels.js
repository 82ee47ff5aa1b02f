/** Chooses the labels that fit at a zoom. None covers another, and the important ones come first. */
/** @import { ZoomTransform } from "d3" */
/** @import { Curve } from "app/graph/curves.js" */
/** @import { Box, Layout, Place } from "app/graph/layout.js" */
/** @import { Ends, Node } from "app/graph/model.js" */
import { count, number } from "app/base/format.js";
import { BLOCK_HEAD, ROW_HEIGHT } from "app/graph/layout.js";
import { FONT_SIZE, shortened, widthOf } from "app/graph/text.js";

/**
 * @typedef {Box & { key: string, text: string, note?: string, side?: string, isRow?: boolean, node?: Node, link?: Ends }} Label
 * @typedef {{ node: Node, place: Place, isUrgent: boolean }} Wish
 *   An urgent label may stand over other tables' dots.
 */

const CELL = 64;
const WIDEST_LABEL = 190;
/** Below these zooms there is no room for the rows of a block, or for figures and columns. */
const BLOCK_ZOOM = 0.42;
const DETAIL_ZOOM = 0.72;
/** From afar only the most linked tables are named, one in so many square pixels of the view. */
const AREA_OF_A_HUB = 24_000;

/** The boxes that are taken, by the cells of a grid. */
class Taken {
  /** @type {Map<number, Box[]>} */
  #cells = new Map();

  /** @param {Box} box */
  *#cellsOf({ x, y, width, height }) {
    for (let column = Math.floor(x / CELL); column * CELL <= x + width; column++) {
      for (let row = Math.floor(y / CELL); row * CELL <= y + height; row++) {
        const key = column * 4096 + row;
        const cell = this.#cells.get(key) ?? [];
        this.#cells.set(key, cell);
        yield cell;
      }
    }
  }

  /** @param {Box} box */
  add(box) {
    for (const cell of this.#cellsOf(box)) {
      cell.push(box);
    }
  }

  /** @param {Box} box */
  hits(box) {
    return [...this.#cellsOf(box)].some((cell) => cell.some((other) => overlap(box, other)));
  }
}

/**
 * @param {Box} a
 * @param {Box} b
 */
function overlap(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/**
 * Text grows and shrinks with the zoom, but only as far as it reads well.
 * @param {number} zoom
 */
export function fontSizeAt(zoom) {
  return Math.max(10, Math.min(13, FONT_SIZE * zoom));
}

/**
 * @param {Wish[]} wishes the most important first
 * @param {Curve[]} curves those that may show their columns
 * @param {Layout} layout
 * @param {{ transform: ZoomTransform, width: number, height: number }} view
 * @returns {Label[]} in the pixels of the view
 */
export function chooseLabels(wishes, curves, layout, { transform, width, height }) {
  const { k } = transform;
  const scale = fontSizeAt(k) / FONT_SIZE;
  const line = fontSizeAt(k) * 1.28;
  const view = { x: 0, y: 0, width, height };
  const near = { x: -300, y: 0, width: width + 300, height };
  const isFar = k < BLOCK_ZOOM;
  const [texts, dots] = [new Taken(), new Taken()];
  /** @type {Label[]} */
  const labels = [];
  /** @type {(label: Label, isUrgent: boolean) => boolean} */
  const put = (label, isUrgent) => {
    const padded = { ...label, x: label.x - 3, width: label.width + 6 };
    const isWhole = label.x >= 0 && label.x + label.width <= width;
    const fits =
      overlap(label, view) &&
      (isWhole || label.isRow === true) &&
      !texts.hits(padded) &&
      (isUrgent || !dots.hits(label));
    if (fits) {
      texts.add(label);
      labels.push(label);
    }
    return fits;
  };

  const visible = wishes
    .map((wish) => {
      const [x, y] = transform.apply([wish.place.x, wish.place.y]);
      const r = wish.place.radius * k;
      return { wish, x, y, r, dot: { x: x - r, y: y - r, width: 2 * r, height: 2 * r } };
    })
    .filter(({ dot }) => overlap(dot, near));
  for (const { dot } of visible) {
    dots.add(dot);
  }
  for (const { source = "", places, ...block } of layout.blocks) {
    const room = ((block.width - 24) * k) / scale;
    const whole = `${source} · ${number(places.length)} without links`;
    const text = widthOf(whole) <= room ? whole : shortened(source, Math.max(room, 40));
    const [x, y] = transform.apply([block.x + 16, block.y + BLOCK_HEAD - 8]);
    const size = { width: widthOf(text) * scale, height: line };
    put({ key: `block ${source}`, text, x, y: y - line, ...size }, true);
  }
  const hubs = visible
    .filter(
      ({ wish, dot }) => overlap(dot, view) && (wish.isUrgent || wish.place.room === undefined),
    )
    .slice(0, Math.ceil((width * height) / AREA_OF_A_HUB));
  for (const { wish, x, y, r } of isFar ? hubs : visible) {
    const { node, place, isUrgent } = wish;
    const isRow = place.room !== undefined && !isFar;
    const text = shortened(node.table, isRow ? ((place.room ?? 0) * k) / scale : WIDEST_LABEL);
    const notes = place.room === undefined && k >= DETAIL_ZOOM ? [count(node.rows, "row")] : [];
    [...notes, undefined].some((note) => {
      const width = Math.max(widthOf(text), widthOf(note ?? "") * 0.9) * scale;
      const height = note ? 2 * line : isRow ? Math.min(line, ROW_HEIGHT * k - 0.1) : line;
      const gap = 2 + (isRow ? 4 : 6) * Math.min(k, 1.3);
      const right = { side: "start", x: x + r + gap + 1, y: y - height / 2 };
      const spots = [
        { side: "middle", x: x - width / 2, y: y + r + gap },
        { side: "middle", x: x - width / 2, y: y - r - gap - height },
        right,
        { side: "end", x: x - r - gap - 1 - width, y: y - height / 2 },
      ];
      const order = isRow ? [right] : (place.sides ?? [2, 3]).flatMap((side) => spots[side] ?? []);
      return order.some((spot) =>
        put(
          { key: node.id, text, note, node, isRow, width, height, ...spot },
          isUrgent || isRow || isFar,
        ),
      );
    });
  }
  for (const { link, middle, length } of k >= DETAIL_ZOOM ? curves : []) {
    const text = link.isCopy ? "copy" : link.from.columns.join(", ");
    const width = widthOf(text) * scale * 0.9;
    const [x, y] = transform.apply([middle.x, middle.y]);
    if (width < length * k - 50) {
      const box = { x: x - width / 2, y: y - line / 2, width, height: line };
      put({ key: link.key, text, link, side: "middle", ...box }, false);
    }
  }
  return labels;
}
