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
 * With as many decimals as it takes, so that only none is 0% and only all is 100%.
 * @param {number} fraction
 */
export function percent(fraction) {
  const distance = Math.min(fraction, 1 - fraction) * 100;
  const decimals = distance <= 0 || distance >= 10 ? 0 : Math.ceil(-Math.log10(distance)) + 1;
  if (decimals > 5) {
    return fraction < 0.5 ? "<0.0001%" : ">99.9999%";
  }
  return `${Number((fraction * 100).toFixed(Math.max(0, decimals)))}%`;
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
