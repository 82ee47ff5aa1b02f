/** The width of the graph's labels. */

export const FONT_SIZE = 12;

const pen = document.createElement("canvas").getContext("2d");
/** @type {Map<string, number>} */
const widths = new Map();

/**
 * In pixels at {@link FONT_SIZE}.
 * @param {string} text
 */
export function widthOf(text) {
  if (pen && widths.size === 0) {
    pen.font = `500 ${FONT_SIZE}px ${getComputedStyle(document.body).fontFamily}`;
  }
  const width = widths.get(text) ?? pen?.measureText(text).width ?? 0;
  widths.set(text, width);
  return width;
}

/**
 * A name that fits the room. Its middle gives way, since names of one family differ at the ends.
 * @param {string} text
 * @param {number} room
 */
export function shortened(text, room) {
  const letters = [...text];
  let shown = text;
  let half = Math.floor((letters.length * room) / widthOf(text) / 2);
  for (; widthOf(shown) > room && half > 0; half--) {
    shown = `${letters.slice(0, half).join("")}…${letters.slice(-half).join("")}`;
  }
  return shown;
}
