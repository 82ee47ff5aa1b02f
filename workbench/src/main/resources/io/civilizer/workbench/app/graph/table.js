/** The side panel of a table. */
/** @import { Graph, Node } from "app/graph/model.js" */
import { as, useRows } from "app/base/data.js";
import { isReport } from "app/base/facts.js";
import { number } from "app/base/format.js";
import { a, button, div, p, span } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { linkage } from "app/base/linkage.js";
import { href, hrefOf, hrefWith } from "app/base/route.js";
import { mayAct } from "app/base/server.js";
import { idOf, namesIn } from "app/base/sql.js";
import { whenLoaded } from "app/base/states.js";
import { badge, meter, toneOf } from "app/base/widgets.js";
import { AddLink } from "app/graph/add.js";
import { marked } from "app/graph/matching.js";
import { EVERY_ROW } from "app/graph/model.js";
import { figures, items, line, linkItem, part } from "app/graph/parts.js";
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";

/** @param {{ graph: Graph, node: Node, words: string[] }} props */
export function TableDetails({ graph, node, words }) {
  const [isAdding, setAdding] = useState(false);
  const columns = useRows(
    linkage("columns", node),
    { column_name: as.text, data_type: as.text, cleanliness: as.numberOrNull },
    EVERY_ROW,
  );
  const keys = useRows(linkage("keys", node), { key_columns: as.text, is_primary: as.flag });
  const key = namesIn(keys.value?.find((row) => row.is_primary)?.key_columns ?? "");
  const links = graph.links.filter(({ from, to }) => from.id === node.id || to.id === node.id);
  const rejections = graph.rejections.filter(({ from, to }) => [from.id, to.id].includes(node.id));
  const first = columns.value?.[0]?.column_name;
  return h(
    Fragment,
    null,
    figures([
      ["Rows", number(node.rows)],
      ["Columns", columns.value ? number(columns.value.length) : "…"],
      ["Cleanliness", cleanliness(node.cleanliness) || "Not known"],
    ]),
    div(
      { class: "graph-part row" },
      a({ class: "button primary", href: hrefOf("table", node) }, isReport ? "Profile" : "Rows"),
      !isReport && [
        a({ class: "button", href: hrefOf("clean", node) }, "Clean"),
        a(
          { class: "button", href: href("compose", { column: first && idOf(node, first) }) },
          "Compose",
        ),
      ],
      links.length > 0 &&
        a(
          {
            class: "button",
            href: hrefWith({ near: node.id }),
            title: "Show only the tables around this one",
          },
          "Focus",
        ),
    ),
    part(
      {
        title: "Links",
        amount: links.length,
        tools:
          mayAct() &&
          button(
            { type: "button", class: "quiet", "data-action": true, onClick: () => setAdding(true) },
            icon("plus"),
            "Add a link",
          ),
      },
      links.length === 0 && p({ class: "muted" }, "No key or copy links this table to another."),
      items(links, (link) =>
        linkItem(link, node.id, link.origin === "confirmed" && badge("confirmed", "good")),
      ),
    ),
    rejections.length > 0 &&
      part(
        { title: "Rejected links", amount: rejections.length },
        items(rejections, (link) => linkItem(link, node.id)),
      ),
    part(
      { title: "Columns" },
      whenLoaded(columns, (rows) =>
        items(rows, ({ column_name: column, ...row }) =>
          a(
            { class: "graph-column", href: hrefOf("table", node, { column }) },
            line(column, marked(column, words)),
            key.includes(column) && span({ class: "muted", title: "Primary key" }, icon("key")),
            span({ class: "muted" }, row.data_type.toLowerCase()),
            node.cleanliness !== null && cleanliness(row.cleanliness),
          ),
        ),
      ),
    ),
    isAdding && h(AddLink, { graph, node, onClose: () => setAdding(false) }),
  );
}

/** @param {number | null} share */
function cleanliness(share) {
  return share !== null && meter(share, toneOf(share));
}
