/** The graph with its legend, for all tables or for the neighbourhood of one. */
/** @import { Colours } from "app/graph/colours.js" */
/** @import { Layout } from "app/graph/layout.js" */
/** @import { Graph } from "app/graph/model.js" */
import { useLoaded } from "app/base/data.js";
import { a, button, div, li, span, strong, ul } from "app/base/html.js";
import { hrefWith, useRoute } from "app/base/route.js";
import { whenLoaded } from "app/base/states.js";
import { tabs } from "app/base/widgets.js";
import { layOut } from "app/graph/layout.js";
import { around } from "app/graph/model.js";
import { Picture } from "app/graph/picture.js";
import { h } from "preact";
import { useMemo, useState } from "preact/hooks";

const STEPS = [1, 2, 3];

/**
 * A layout is kept while the page is open, so that no table moves when a link changes.
 * @type {Map<string, { layout: Layout, links: string }>}
 */
const layouts = new Map();

/** @param {{ graph: Graph, colours: Colours, selected?: string, matches: Set<string> | null }} props */
export function Stage(props) {
  const { graph, colours } = props;
  const { choices } = useRoute();
  const centre = graph.nodes.get(choices.get("near") ?? "");
  const steps = STEPS.find((step) => String(step) === choices.get("steps")) ?? 1;
  const [round, setRound] = useState(0);
  const [key, links] = useMemo(
    () => [
      JSON.stringify([centre?.id, steps, ...graph.nodes.keys()]),
      JSON.stringify(graph.links.map((link) => link.key).sort()),
    ],
    [graph, centre, steps],
  );
  const arranged = useLoaded(`${round} ${key}`, async (signal) => {
    const nodes = centre ? around(graph, centre.id, steps) : [...graph.nodes.values()];
    // In a narrow window, the side panel leaves a space that is higher than wide.
    const aspect = innerWidth < 1000 ? 0.55 : 1.25;
    const made = layouts.get(key) ?? {
      layout: await layOut(nodes, graph.links, aspect, signal),
      links,
    };
    layouts.set(key, made);
    return made;
  });
  const arrangeAgain = () => {
    layouts.clear();
    setRound(round + 1);
  };
  return div(
    { class: "graph-stage" },
    whenLoaded(arranged, ({ layout }) => h(Picture, { ...props, layout }), "Arranging the tables"),
    div(
      { class: "graph-scope" },
      centre &&
        div(
          { class: "graph-float" },
          span({ title: centre.id }, "Around ", strong({}, centre.table)),
          tabs(
            STEPS.map((step) => ({
              label: step === 1 ? "1 link" : `${step} links`,
              href: hrefWith({ steps: String(step) }),
              isCurrent: step === steps,
            })),
          ),
          a({ class: "button quiet", href: hrefWith({ near: null, steps: null }) }, "Show all"),
        ),
      arranged.value &&
        arranged.value.links !== links &&
        button({ type: "button", onClick: arrangeAgain }, "Arrange again"),
    ),
    ul(
      { class: "graph-legend graph-float", "aria-label": "Legend" },
      colours.legend.map(({ text, colour }) => li({}, swatch(colour), text)),
      graph.links.some((link) => !link.isCopy) &&
        li({}, span({ class: "graph-rule" }), "Refers to"),
      graph.links.some((link) => link.origin === "confirmed") &&
        li({}, span({ class: "graph-rule is-confirmed" }), "Confirmed"),
      graph.links.some((link) => link.isCopy) &&
        li({}, span({ class: "graph-rule is-copy" }), "Copy of"),
    ),
  );
}

/** @param {string} color */
export function swatch(color) {
  return span({ class: "graph-swatch", style: { color } });
}
