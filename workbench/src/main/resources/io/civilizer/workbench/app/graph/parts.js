/** What the side panel's views have in common. */
/** @import { ComponentChildren } from "preact" */
/** @import { End, Ends } from "app/graph/model.js" */
import { number } from "app/base/format.js";
import { a, button, dd, div, dl, dt, h3, li, section, span, ul } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { linkHref } from "app/graph/model.js";
import { h } from "preact";
import { useState } from "preact/hooks";

const FIRST_ITEMS = 12;
const MORE_ITEMS = 100;

/**
 * @param {{ title: string, amount?: number, tools?: ComponentChildren }} head
 * @param {...ComponentChildren} content
 */
export function part({ title, amount, tools }, ...content) {
  return section(
    { key: title, class: "graph-part", "aria-label": title },
    div(
      { class: "row" },
      h3({ class: "grow" }, title, amount !== undefined && span({}, number(amount))),
      tools,
    ),
    ...content,
  );
}

/** @param {[string, ComponentChildren][]} pairs */
export function figures(pairs) {
  return dl(
    { class: "graph-figures" },
    pairs.map(([term, figure]) => figure && div({}, dt({}, term), dd({}, figure))),
  );
}

/**
 * A list that starts short, and offers the rest.
 * @template T
 * @param {T[]} all
 * @param {(item: T) => ComponentChildren} show
 */
export function items(all, show) {
  return h(Items, { amount: all.length, showAt: (at) => show(/** @type {T} */ (all[at])) });
}

/** @param {{ amount: number, showAt: (at: number) => ComponentChildren }} props */
function Items({ amount, showAt }) {
  const [most, setMost] = useState(FIRST_ITEMS);
  const rest = amount - most;
  return ul(
    { class: "graph-items" },
    Array.from({ length: Math.min(amount, most) }, (_, at) => li({}, showAt(at))),
    rest > 0 &&
      li(
        { key: "more" },
        button(
          { type: "button", class: "quiet", onClick: () => setMost(most + MORE_ITEMS) },
          rest > MORE_ITEMS ? `Show ${MORE_ITEMS} of ${number(rest)} more` : `Show ${rest} more`,
        ),
      ),
  );
}

/**
 * One line of text, which the pointer shows whole if it is too long.
 * @param {string} title
 * @param {...ComponentChildren} content
 */
export function line(title, ...content) {
  return span({ class: "graph-name", title }, content.length > 0 ? content : title);
}

/**
 * @param {Ends} link
 * @param {string} [here] a table that needs no naming
 */
export function linkLine(link, here) {
  // Two schemas may well have tables of one name.
  const crosses = link.from.schema !== link.to.schema;
  /** @type {(end: End, joint?: ComponentChildren) => ComponentChildren} */
  const name = (end, joint) => {
    const columns = end.columns.join(", ");
    return span(
      {},
      joint,
      end.id === here
        ? span({ class: "muted" }, columns || "this table")
        : [
            crosses && span({ class: "muted" }, `${end.schema}.`),
            span({}, end.table),
            columns && span({ class: "muted" }, `.${columns}`),
          ],
    );
  };
  const isCopy = link.from.columns.length === 0;
  return span(
    { class: "graph-ends", title: link.key },
    name(link.from),
    name(link.to, span({ class: "graph-joint" }, isCopy ? "is a copy of" : icon("arrow"))),
  );
}

/**
 * @param {Ends} link
 * @param {string | undefined} here
 * @param {ComponentChildren} [note]
 */
export function linkItem(link, here, note) {
  return a({ href: linkHref(link), "aria-label": link.key }, linkLine(link, here), note);
}
