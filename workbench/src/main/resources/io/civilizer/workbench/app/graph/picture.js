/** The graph itself, for the mouse and for the keys. */
/** @import { Colours } from "app/graph/colours.js" */
/** @import { VNode } from "preact" */
/** @import { Curve, Point } from "app/graph/curves.js" */
/** @import { Wish } from "app/graph/labels.js" */
/** @import { Layout, Place } from "app/graph/layout.js" */
/** @import { Emphasis } from "app/graph/marks.js" */
/** @import { Graph } from "app/graph/model.js" */

import { d3 } from "app/base/d3.js";
import { classes, div, svg } from "app/base/html.js";
import { go, hrefWith } from "app/base/route.js";
import { iconButton } from "app/base/widgets.js";
import { useCamera } from "app/graph/camera.js";
import { curvesOf } from "app/graph/curves.js";
import { chooseLabels, fontSizeAt } from "app/graph/labels.js";
import {
  blockMarks,
  g,
  labelMark,
  linkMark,
  SELECTED_ID,
  stateOf,
  tableMark,
} from "app/graph/marks.js";
import { linkHref, NO_SELECTION, neighbours, tableHref } from "app/graph/model.js";
import { Fragment, h } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

const ZOOM_STEP = 1.5;
const PAN_PIXELS = 80;
/** @type {Record<string, Point>} */
const DIRECTIONS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/**
 * @param {{ graph: Graph, layout: Layout, colours: Colours, selected?: string, matches: Set<string> | null }} props
 *   `matches` is null while nothing is sought
 */
export function Picture({ graph, layout, colours, selected, matches }) {
  const surface = useRef(/** @type {SVGSVGElement | null} */ (null));
  const clicked = useRef(/** @type {string | undefined} */ (undefined));
  const { view, camera } = useCamera(surface, layout);
  const curves = useMemo(() => curvesOf(graph.links, layout), [graph, layout]);
  const emphasis = useMemo(() => emphasisOf(graph, selected, matches), [graph, selected, matches]);
  const wishes = useMemo(() => wishesOf(graph, layout, emphasis), [graph, layout, emphasis]);
  const shapes = useShapes(layout, curves, wishes, colours, emphasis);
  const named = curves.filter(({ link }) => emphasis.lit?.has(link.key) ?? true);
  const labels = chooseLabels(wishes, named, layout, view);

  useLayoutEffect(() => {
    const link = [...graph.links, ...graph.rejections].find(({ key }) => key === selected);
    const ids = link ? [link.from.id, link.to.id] : [selected ?? ""];
    if (selected !== clicked.current) {
      camera.reveal(ids.flatMap((id) => layout.places.get(id) ?? []));
    }
    clicked.current = undefined;
  }, [selected, camera]);

  /** @param {MouseEvent} event */
  const onClick = ({ target }) => {
    const mark = target instanceof Element ? target.closest("[data-table], [data-link]") : null;
    const node = graph.nodes.get(mark?.getAttribute("data-table") ?? "");
    const link = graph.links.find(({ key }) => key === mark?.getAttribute("data-link"));
    clicked.current = node?.id ?? link?.key;
    surface.current?.focus();
    go(node ? tableHref(node) : link ? linkHref(link) : hrefWith(NO_SELECTION));
  };

  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    const direction = DIRECTIONS[event.key];
    const command = {
      "+": () => camera.zoomBy(ZOOM_STEP),
      "=": () => camera.zoomBy(ZOOM_STEP),
      "-": () => camera.zoomBy(1 / ZOOM_STEP),
      0: camera.fit,
    }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(direction || command)) {
      return;
    }
    event.preventDefault();
    command?.();
    if (direction && event.shiftKey) {
      camera.panBy({ x: direction.x * PAN_PIXELS, y: direction.y * PAN_PIXELS });
    } else if (direction) {
      const from = layout.places.get(selected ?? "");
      const node = from ? graph.nodes.get(nearest(layout, from, direction) ?? "") : wishes[0]?.node;
      if (node) {
        go(tableHref(node), { replace: from !== undefined });
      }
    }
  };

  return h(
    Fragment,
    null,
    svg(
      {
        ref: surface,
        class: classes("graph-picture", view.transform.k < 0.4 && "is-far"),
        role: "listbox",
        "aria-label": "Graph of the tables",
        "aria-activedescendant":
          selected &&
          (layout.places.has(selected) || named.some(({ link }) => link.key === selected))
            ? SELECTED_ID
            : undefined,
        "aria-keyshortcuts": "ArrowLeft ArrowRight ArrowUp ArrowDown + - 0",
        // SVG's attributes keep their case.
        tabindex: 0,
        onClick,
        onKeyDown,
      },
      g({ class: "graph-world", transform: view.transform.toString() }, shapes),
      g(
        { "aria-hidden": true, "font-size": fontSizeAt(view.transform.k) },
        labels.map((label) => labelMark(label, emphasis)),
      ),
    ),
    div(
      { class: "graph-zoom graph-float" },
      iconButton("plus", "Zoom in", () => camera.zoomBy(ZOOM_STEP)),
      iconButton("minus", "Zoom out", () => camera.zoomBy(1 / ZOOM_STEP)),
      iconButton("fit", "Show the whole graph", camera.fit),
    ),
  );
}

/**
 * Preact skips a mark that is the same object as before. So a zoom draws none again, and a search
 * only those that change.
 * @param {Layout} layout
 * @param {Curve[]} curves
 * @param {Wish[]} wishes
 * @param {Colours} colours
 * @param {Emphasis} emphasis
 */
function useShapes(layout, curves, wishes, colours, emphasis) {
  const drawn = useMemo(
    () => /** @type {Map<string, { state: string, mark: VNode }>} */ (new Map()),
    [curves, colours],
  );
  /** @type {(key: string, draw: () => VNode) => VNode} */
  const kept = (key, draw) => {
    const [state, last] = [stateOf(key, emphasis), drawn.get(key)];
    const mark = last?.state === state ? last.mark : draw();
    drawn.set(key, { state, mark });
    return mark;
  };
  return useMemo(
    () =>
      g(
        {},
        blockMarks(layout),
        curves.map((curve) => kept(curve.link.key, () => linkMark(curve, emphasis))),
        d3
          .sort(wishes, (wish) => wish.node.id)
          .map((wish) => kept(wish.node.id, () => tableMark(wish, colours, emphasis))),
      ),
    [drawn, wishes],
  );
}

/**
 * A selection lights what it touches. Without one, the search's matches stand out.
 * @param {Graph} graph
 * @param {string | undefined} selected
 * @param {Set<string> | null} matches
 * @returns {Emphasis}
 */
function emphasisOf(graph, selected, matches) {
  const touched = [
    ...graph.links.filter(({ key, from, to }) => [key, from.id, to.id].includes(selected ?? "")),
    ...graph.rejections.filter(({ key }) => key === selected),
  ].flatMap(({ key, from, to }) => [key, from.id, to.id]);
  const lit = touched.length > 0 ? new Set([...touched, ...(matches ?? [])]) : matches;
  return { selected, lit, matches: matches ?? new Set() };
}

/**
 * The tables in the order in which they get a label.
 * @param {Graph} graph
 * @param {Layout} layout
 * @param {Emphasis} emphasis
 */
function wishesOf(graph, layout, { selected, lit }) {
  const next = neighbours(graph.nodes.keys(), graph.links);
  const wishes = [...graph.nodes.values()].flatMap((node) => {
    const place = layout.places.get(node.id);
    return place ? { node, place, isUrgent: node.id === selected || !!lit?.has(node.id) } : [];
  });
  return d3.sort(
    wishes,
    ({ node }) => node.id !== selected,
    ({ isUrgent }) => !isUrgent,
    ({ node }) => -(next.get(node.id)?.size ?? 0),
  );
}

/**
 * The next table in a direction. One that is off to the side counts as farther away.
 * @param {Layout} layout
 * @param {Place} from
 * @param {Point} direction
 */
function nearest(layout, from, direction) {
  const ahead = (/** @type {Place} */ { x, y }) =>
    (x - from.x) * direction.x + (y - from.y) * direction.y;
  const aside = (/** @type {Place} */ { x, y }) =>
    Math.abs((x - from.x) * direction.y - (y - from.y) * direction.x);
  return d3.least(
    [...layout.places.values()].filter((place) => ahead(place) > 1),
    (place) => ahead(place) + 2 * aside(place),
  )?.id;
}
