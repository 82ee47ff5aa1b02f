/** What stands in the place of data that is loading, has failed, or is not there. */
/** @import { ComponentChildren } from "preact" */
/** @import { Loaded } from "app/base/data.js" */
import { button, div, h3, p, span } from "app/base/html.js";
import { icon } from "app/base/icons.js";

/**
 * @template T
 * @param {Loaded<T>} loaded
 * @param {(value: T) => ComponentChildren} show
 * @param {string} waiting
 */
export function whenLoaded(loaded, show, waiting = "Loading") {
  if (loaded.error) {
    return failed(loaded.error.message, loaded.retry);
  }
  return loaded.value === undefined ? loading(waiting) : show(loaded.value);
}

/** @param {string} text */
export function loading(text) {
  return div({ class: "loading", role: "status" }, span({ class: "spinner" }), `${text}…`);
}

/**
 * @param {string} message
 * @param {() => void} [retry]
 */
export function failed(message, retry) {
  return div(
    { class: "callout bad", role: "alert" },
    icon("warning"),
    p({}, message),
    retry && button({ type: "button", onClick: retry }, "Try again"),
  );
}

/** @param {string[]} warnings */
export function warned(warnings) {
  return warnings.map((text) => div({ class: "callout warning" }, icon("warning"), p({}, text)));
}

/**
 * @param {string} title
 * @param {string} advice what to do next
 * @param {...ComponentChildren} actions
 */
export function empty(title, advice, ...actions) {
  return div({ class: "empty" }, h3({}, title), p({}, advice), div({ class: "row" }, ...actions));
}
