/** What the views of this screen share. */
/** @import { ComponentChildren } from "preact" */
/** @import { Cell } from "app/base/facts.js" */
import { a, mark, nav, span } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { go } from "app/base/route.js";
import { value } from "app/base/widgets.js";

/**
 * @param {Cell} before
 * @param {Cell} after
 */
export function change(before, after) {
  return span(
    { class: "clean-change" },
    oldValue(before, after),
    span({}, span({ role: "img", "aria-label": "becomes" }, icon("arrow")), newValue(after)),
  );
}

/**
 * A value with those of its words marked that the other lacks, unless that is all of them.
 * @param {Cell} cell
 * @param {Cell} other
 */
export function against(cell, other) {
  const known = new Set(other?.split(" "));
  const words = cell?.split(" ") ?? [];
  return cell !== cell?.trim() || !words.some((word) => word && known.has(word))
    ? value(cell)
    : span(
        { class: "value" },
        words.map((word, at) => [at > 0 && " ", known.has(word) ? word : mark({}, word)]),
      );
}

/**
 * @param {Cell} cell
 * @param {Cell} after
 */
export function oldValue(cell, after = null) {
  return span({ class: "clean-value bad" }, against(cell, after));
}

/** @param {Cell} cell */
export function newValue(cell) {
  return span({ class: "clean-value good" }, value(cell));
}

/**
 * Links down the side, of which one is shown beside them. They are one stop of Tab, and the arrows
 * move among them.
 * @param {string} label
 * @param {{ href: string, isCurrent: boolean, content: ComponentChildren }[]} items
 */
export function sideList(label, items) {
  const current = Math.max(
    0,
    items.findIndex((item) => item.isCurrent),
  );
  /** @param {KeyboardEvent & { currentTarget: HTMLElement }} event */
  const onKeyDown = (event) => {
    const next = { ArrowDown: current + 1, ArrowUp: current - 1, Home: 0, End: items.length - 1 }[
      event.key
    ];
    const item = items[next ?? -1];
    if (item) {
      event.preventDefault();
      go(item.href, { replace: true });
      event.currentTarget.querySelectorAll("a")[next ?? 0]?.focus();
    }
  };
  return nav(
    { class: "clean-links", "aria-label": label, onKeyDown },
    items.map((item, at) =>
      a(
        {
          href: item.href,
          tabIndex: at === current ? 0 : -1,
          "aria-current": item.isCurrent ? "true" : undefined,
        },
        item.content,
      ),
    ),
  );
}
