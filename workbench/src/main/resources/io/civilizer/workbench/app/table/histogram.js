/** Turns the index's ranges, which hold about equally many rows, into bars of equal width. */
/** @import { Profile } from "app/table/profile.js" */

const BARS = 32;
const DAY_MILLIS = 86_400_000;

/**
 * Where a value lies on an axis, on which a date is a whole number. NaN if it has no place there.
 * @param {string} text
 */
function placeOf(text) {
  if (/^\d{4}-\d\d-\d\d/.test(text)) {
    return Date.parse(`${text.slice(0, 10)}T${text.slice(11, 23) || "00:00"}Z`) / DAY_MILLIS;
  }
  return /^\d\d:\d\d/.test(text) ? Date.parse(`1970-01-01T${text}Z`) : Number(text || Number.NaN);
}

/** @param {{ rows: number }[]} points */
function rowsOf(points) {
  return points.reduce((sum, { rows }) => sum + rows, 0);
}

/**
 * The rows in each bar, or null if the values lie on no axis. A frequent value counts where it lies
 * if it has half the rows of its range, or a bar of its own, or if the range has no other values.
 * The other rows are spread evenly over that range.
 * @param {Pick<Profile, "buckets" | "frequent">} profile
 */
export function barsOf({ buckets, frequent }) {
  const ranges = buckets.map(({ low, high, rows }) => ({
    low: placeOf(low),
    high: placeOf(high),
    rows,
  }));
  const ends = ranges.flatMap(({ low, high }) => [low, high]);
  const [least = 0, most = 0] = [ends[0], ends.at(-1)];
  if (!(least < most) || !ends.every((end, at) => end >= (ends[at - 1] ?? end))) {
    return null;
  }
  // A whole number takes up the room from itself to the next.
  const step = ends.every(Number.isSafeInteger) ? 1 : 0;
  const span = most + step - least;
  if (!Number.isFinite(span)) {
    return null;
  }
  const bars = Array(step ? Math.min(BARS, span) : BARS).fill(0);
  const spread = (/** @type {{ low: number, high: number, rows: number }} */ range) => {
    const from = ((range.low - least) / span) * bars.length;
    const to = ((range.high + step - least) / span) * bars.length;
    if (from === to) {
      bars[Math.min(bars.length - 1, Math.floor(from))] += range.rows;
      return;
    }
    for (let bar = Math.floor(from); bar < Math.min(to, bars.length); bar++) {
      bars[bar] += (range.rows * (Math.min(to, bar + 1) - Math.max(from, bar))) / (to - from);
    }
  };
  const points = frequent.map(({ value, rows }) => ({ place: placeOf(value), rows }));
  const isBarPerValue = step === 1 && bars.length === span;
  for (const range of ranges) {
    const inside = points.filter(({ place }) => place >= range.low && place <= range.high);
    const isKnown = isBarPerValue || rowsOf(inside) >= range.rows;
    const placed = inside.filter(({ rows }) => isKnown || 2 * rows >= range.rows);
    for (const { place, rows } of placed) {
      spread({ low: place, high: place, rows });
    }
    const rest = Math.max(0, range.rows - rowsOf(placed));
    if (isBarPerValue) {
      const open = Array.from(
        { length: range.high - range.low + 1 },
        (_, at) => range.low + at,
      ).filter((whole) => !placed.some(({ place }) => place === whole));
      for (const place of open) {
        bars[place - least] += rest / open.length;
      }
    } else {
      spread({ ...range, rows: rest });
    }
  }
  return /** @type {number[]} */ (bars);
}
