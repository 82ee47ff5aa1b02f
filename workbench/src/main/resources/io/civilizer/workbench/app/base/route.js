/** The address is `#/screen?name=value`. It holds all that a view needs, so Back and links work. */
/** @import { Table } from "app/base/sql.js" */
import { Shared, useShared } from "app/base/shared.js";

/** @typedef {Record<string, string | string[] | null | undefined>} Choices */

function read() {
  const [, screen = "", query = ""] = location.hash.match(/^#\/([^?]*)\??(.*)$/) ?? [];
  return { screen, choices: new URLSearchParams(query) };
}

const route = new Shared(read());
addEventListener("hashchange", () => route.set(read()));

export function useRoute() {
  return useShared(route);
}

/**
 * A count or an id from the address or a box. Null unless it is a whole number above 0.
 * @param {string | null} text
 * @param {number} most a larger one gives this
 */
export function wholeNumber(text, most = Number.MAX_SAFE_INTEGER) {
  const given = Number(text);
  return Number.isInteger(given) && given > 0 ? Math.min(given, most) : null;
}

/** The table that the address names, if it does. */
export function useChosenTable() {
  const { choices } = useRoute();
  const schema = choices.get("schema");
  const table = choices.get("table");
  return schema === null || table === null ? null : { schema, table };
}

/**
 * @param {string} screen
 * @param {Choices} choices one without a value is left out
 * @param {URLSearchParams} kept
 */
export function href(screen, choices = {}, kept = new URLSearchParams()) {
  const query = new URLSearchParams(kept);
  for (const [key, values] of Object.entries(choices)) {
    query.delete(key);
    for (const value of [values ?? []].flat()) {
      query.append(key, value);
    }
  }
  return `#/${screen}${query.size > 0 ? "?" : ""}${query}`;
}

/**
 * @param {string} screen
 * @param {Table} table
 * @param {Choices} choices
 */
export function hrefOf(screen, { schema, table }, choices = {}) {
  return href(screen, { schema, table, ...choices });
}

/**
 * The present address, with those choices changed.
 * @param {Choices} changes
 */
export function hrefWith(changes) {
  return href(route.value.screen, changes, route.value.choices);
}

/**
 * @param {string} address
 * @param {{ replace?: boolean }} options `replace` for a change that Back should skip, as typing is
 */
export function go(address, { replace = false } = {}) {
  if (address !== location.hash) {
    history[replace ? "replaceState" : "pushState"](null, "", address);
    route.set(read());
  }
}
