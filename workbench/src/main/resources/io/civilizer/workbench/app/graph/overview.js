/** The side panel while nothing is selected or sought. */
/** @import { Colours } from "app/graph/colours.js" */
/** @import { Graph } from "app/graph/model.js" */

import { d3 } from "app/base/d3.js";
import { count, number, percent } from "app/base/format.js";
import { a, kbd, p, span } from "app/base/html.js";
import { tableHref } from "app/graph/model.js";
import { figures, items, line, linkItem, part } from "app/graph/parts.js";
import { swatch } from "app/graph/stage.js";

/**
 * @param {Graph} graph
 * @param {Colours} colours
 */
export function overview({ nodes, links, rejections }, colours) {
  const found = d3.sort(
    links.filter((link) => link.origin === "discovered" && !link.isCopy),
    (link) => link.weight,
  );
  return [
    figures([
      ["Tables", number(nodes.size)],
      ["Links", number(links.length)],
      ["Rows", number(d3.sum(nodes.values(), (node) => node.rows))],
    ]),
    part(
      { title: "Tables" },
      items([...nodes.values()], (node) =>
        a(
          { href: tableHref(node) },
          swatch(colours.of(node)),
          line(node.id, node.table),
          span({ class: "muted" }, count(node.rows, "row")),
        ),
      ),
    ),
    found.length > 0 &&
      part(
        { title: "Discovered links, least sure first" },
        items(found, (link) =>
          linkItem(
            link,
            undefined,
            span({ class: "muted", title: "Weight" }, percent(link.weight)),
          ),
        ),
      ),
    rejections.length > 0 &&
      part(
        { title: "Rejected links", amount: rejections.length },
        items(rejections, (link) => linkItem(link, undefined)),
      ),
    p({ class: "graph-keys muted" }, "In the graph, the arrow keys go from table to table. ", [
      kbd({}, "+"),
      " and ",
      kbd({}, "-"),
      " zoom, and ",
      kbd({}, "0"),
      " shows all.",
    ]),
  ];
}
