/** Figures for people. A cell's own value is never rounded or cut here. */

const NUMBERS = new Intl.NumberFormat("en");

/** @param {number} value */
export function number(value) {
  return NUMBERS.format(value);
}

/**
 * As in "1 row" and "2,000 rows".
 * @param {number} amount
 * @param {string} noun
 * @param {string} plural
 */
export function count(amount, noun, plural = `${noun}s`) {
  return `${number(amount)} ${amount === 1 ? noun : plural}`;
}

/**
 * Whole from 10% to 90%. Nearer the ends it has the fewest decimals, one at least, that neither
 * round it to 0% nor up to a whole percent: only all is 100%, and 98.96% does not pass for 99%.
 * @param {number} fraction
 */
export function percent(fraction) {
  const exact = Number((fraction * 100).toPrecision(14));
  if (Number.isInteger(exact) || (exact >= 10 && exact <= 90)) {
    return `${Math.round(exact)}%`;
  }
  const shown = [1, 2, 3, 4]
    .map((decimals) => exact.toFixed(decimals))
    .find((rounded) => Number(rounded) !== 0 && Number(rounded) !== Math.ceil(exact));
  if (shown === undefined) {
    return exact < 0.0001 ? "<0.0001%" : `>${Math.floor(exact)}.9999%`;
  }
  return `${shown}%`;
}

/**
 * One of our own times, which are in UTC, in the reader's zone.
 * @param {string} timestamp
 */
export function moment(timestamp) {
  const time = new Date(`${timestamp.slice(0, 19).replace(" ", "T")}Z`);
  return time.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {string} type as the server names it */
export function isNumeric(type) {
  return /^(SMALLINT|INTEGER|BIGINT|DECIMAL\(.*\)|REAL|DOUBLE)$/.test(type);
}
