/** Search and graph: one box, the graph, and a side panel for what is selected or found. */
/** @import { ComponentChildren } from "preact" */
/** @import { Colours } from "app/graph/colours.js" */
/** @import { Graph } from "app/graph/model.js" */
/** @import { Search } from "app/graph/search.js" */
import { isReport } from "app/base/facts.js";
import { a, aside, div, h2, header, input, kbd, span } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { go, href, hrefOf, hrefWith, useChosenTable, useRoute } from "app/base/route.js";
import { idOf } from "app/base/sql.js";
import { empty, loading, warned, whenLoaded } from "app/base/states.js";
import { heading, iconButton, tabs } from "app/base/widgets.js";
import { byCleanliness, bySource } from "app/graph/colours.js";
import { LinkDetails, rejectionDetails } from "app/graph/link.js";
import { NO_SELECTION, useGraph } from "app/graph/model.js";
import { overview } from "app/graph/overview.js";
import { results } from "app/graph/results.js";
import { useSearch } from "app/graph/search.js";
import { Stage, swatch } from "app/graph/stage.js";
import { TableDetails } from "app/graph/table.js";
import { Fragment, h } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";

const RESULTS = ".graph-items a, .graph-items summary, .graph-items button";

export function GraphScreen() {
  const { choices } = useRoute();
  const typed = choices.get("q") ?? "";
  const isBySource = choices.get("colour") !== "cleanliness";
  const loaded = useGraph();
  const search = useSearch(loaded.value, typed);
  const table = useChosenTable();
  const selected = table ? idOf(table) : (choices.get("link") ?? undefined);
  const colours = useMemo(
    () => (isBySource ? bySource : byCleanliness)([...(loaded.value?.nodes.values() ?? [])]),
    [loaded.value, isBySource],
  );
  const { box, side, onKeyDown, onFocusIn } = useKeys();

  /** @param {Graph} graph */
  const body = (graph) => {
    const view = sideView({ graph, colours, search, selected, table, isLoading: loaded.isLoading });
    return div(
      { class: "graph-body", onKeyDown, onFocusIn },
      h(Stage, { graph, colours, selected, matches: search.matches }),
      aside(
        { ref: side, class: "graph-side", "aria-label": "Details", tabIndex: -1 },
        header(
          {},
          h2({ "aria-live": "polite" }, view.title),
          selected && iconButton("close", "Close", () => go(hrefWith(NO_SELECTION))),
        ),
        div({ key: selected ?? `?${typed}` }, warned(loaded.warnings), view.content),
      ),
    );
  };
  return h(
    Fragment,
    null,
    heading(
      "Search and graph",
      div(
        { class: "graph-box" },
        icon("search"),
        input({
          ref: box,
          type: "search",
          placeholder: isReport
            ? "Find a name or a frequent value"
            : "Find a table, column or value",
          "aria-label": "Search names and values",
          "aria-keyshortcuts": "/",
          spellcheck: false,
          value: typed,
          onKeyDown,
          onInput: (event) =>
            go(hrefWith({ ...NO_SELECTION, q: event.currentTarget.value || null }), {
              replace: typed !== "" && !selected,
            }),
        }),
        !typed && kbd({}, "/"),
      ),
      span({ class: "graph-colour muted" }, "Colour by"),
      tabs([
        { label: "Source", href: hrefWith({ colour: null }), isCurrent: isBySource },
        { label: "Cleanliness", href: hrefWith({ colour: "cleanliness" }), isCurrent: !isBySource },
      ]),
    ),
    whenLoaded(loaded, (graph) =>
      graph.nodes.size > 0
        ? body(graph)
        : empty(
            "Nothing is indexed yet",
            "The graph and the search come from the index. Add a source, and index it.",
            !isReport && a({ class: "button primary", href: href("sources") }, "Go to Sources"),
          ),
    ),
  );
}

/**
 * @param {{ graph: Graph, colours: Colours, search: Search, selected?: string, table: import("app/base/sql.js").Table | null, isLoading: boolean }} state
 * @returns {{ title: ComponentChildren, content: ComponentChildren }}
 */
function sideView({ graph, colours, search, selected, table, isLoading }) {
  if (selected === undefined) {
    return search.matches
      ? { title: "Results", content: results(search, colours) }
      : { title: "Overview", content: overview(graph, colours) };
  }
  const node = graph.nodes.get(selected);
  const link = graph.links.find(({ key }) => key === selected);
  const rejection = graph.rejections.find(({ key }) => key === selected);
  if (node) {
    return {
      title: [
        swatch(colours.of(node)),
        span({}, span({ class: "muted" }, `${node.schema}.`), node.table),
      ],
      content: h(TableDetails, { graph, node, words: search.words }),
    };
  } else if (link) {
    return { title: link.isCopy ? "Copy" : "Foreign key", content: h(LinkDetails, { link }) };
  } else if (rejection) {
    return { title: "Rejected link", content: rejectionDetails(rejection) };
  } else if (table) {
    return {
      title: selected,
      content: empty(
        "Not in the graph",
        "The index has no such table. It may be a view, or have come or gone since the last index.",
        !isReport && a({ class: "button", href: hrefOf("table", table) }, "Open it as a table"),
      ),
    };
  }
  return {
    title: "Link",
    content: isLoading ? loading("Loading") : empty("No such link", `There is no ${selected}.`),
  };
}

/**
 * `/` goes to the box, the arrows go through the side panel's lists, and Escape ends a selection.
 * When the control that has the focus goes, the side panel takes the focus.
 */
function useKeys() {
  const box = useRef(/** @type {HTMLInputElement | null} */ (null));
  const side = useRef(/** @type {HTMLElement | null} */ (null));
  const focused = useRef(/** @type {EventTarget | null} */ (null));
  useEffect(() => {
    /** @param {KeyboardEvent} event */
    const toBox = (event) => {
      if (event.key === "/" && event.target !== box.current && !event.ctrlKey && !event.metaKey) {
        event.preventDefault();
        box.current?.focus();
        box.current?.select();
      }
    };
    const changes = new MutationObserver(() => {
      const last = focused.current;
      if (
        last instanceof Node &&
        !last.isConnected &&
        document.activeElement?.matches("body, main")
      ) {
        side.current?.focus();
      }
    });
    changes.observe(document.body, { childList: true, subtree: true });
    addEventListener("keydown", toBox);
    return () => {
      changes.disconnect();
      removeEventListener("keydown", toBox);
    };
  }, []);

  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || !(target instanceof Element) || target.closest("dialog")) {
      return;
    }
    /** @type {HTMLElement[]} */
    const stops = [...(side.current?.querySelectorAll(RESULTS) ?? [])].filter(
      (stop) => stop instanceof HTMLElement,
    );
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step) {
      event.preventDefault();
      const next = /** @type {Element[]} */ (stops).indexOf(target) + step;
      (next < 0 ? box.current : stops[next])?.focus();
    } else if (target === box.current) {
      if (key === "Enter" && box.current.value) {
        // Else the key would go on to the result that gets the focus, and press it a second time.
        event.preventDefault();
        stops[0]?.focus();
        stops[0]?.click();
      }
    } else if (key === "Escape") {
      go(hrefWith(NO_SELECTION));
    }
  };
  /** @param {FocusEvent} event */
  const onFocusIn = (event) => {
    focused.current = event.target;
  };
  return { box, side, onKeyDown, onFocusIn };
}
