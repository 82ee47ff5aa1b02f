/** Adds a link that the index has not chosen, from the columns that share values. */
/** @import { End, Ends, Graph, Node } from "app/graph/model.js" */
import { as, useRows } from "app/base/data.js";
import { button, div, li, p, ul } from "app/base/html.js";
import { linkage } from "app/base/linkage.js";
import { go } from "app/base/route.js";
import { namesIn, sql } from "app/base/sql.js";
import { empty, warned, whenLoaded } from "app/base/states.js";
import { ActionButton, Dialog, iconButton } from "app/base/widgets.js";
import { confirm } from "app/graph/link.js";
import {
  between,
  EVERY_ROW,
  endsOf,
  linkHref,
  TABLE_NAME,
  tableOf,
  textOf,
} from "app/graph/model.js";
import { linkLine } from "app/graph/parts.js";
import { h } from "preact";
import { useState } from "preact/hooks";

const PAGE = 30;

/** @param {{ graph: Graph, node: Node, onClose: () => void }} props */
export function AddLink({ graph, node, onClose }) {
  const [top, setTop] = useState(PAGE);
  const joins = useRows(
    sql`SELECT * FROM joinable(${node.id}, top => ${top})`,
    {
      from_columns: as.text,
      to_schema: as.text,
      to_table: as.text,
      to_columns: as.text,
      evidence: as.text,
    },
    { ...EVERY_ROW, keep: true },
  );
  const keys = useRows(linkage("keys"), { ...TABLE_NAME, key_columns: as.text }, EVERY_ROW);
  const unique = new Set(
    keys.value?.map((row) => textOf({ ...tableOf(row), columns: namesIn(row.key_columns) })),
  );
  const isKey = (/** @type {End} */ end) => unique.has(textOf(end));
  const known = new Set(graph.links.flatMap(({ key, from, to }) => [key, between(to, from).key]));
  const candidates = (joins.value ?? [])
    .map((row) => {
      const { from, to } = endsOf({ ...row, from_schema: node.schema, from_table: node.table });
      const link = isKey(from) && !isKey(to) ? between(to, from) : between(from, to);
      return { link, evidence: row.evidence };
    })
    .filter(({ link }) => !known.has(link.key));
  const list = () =>
    candidates.length === 0
      ? empty("No candidates", "No further column shares enough values with one of this table.")
      : ul(
          { class: "graph-candidates" },
          candidates.map((candidate) => h(Candidate, { key: candidate.link.key, ...candidate })),
        );
  return h(
    Dialog,
    { title: "Add a link", onClose },
    p({ class: "muted" }, "These columns share values. An arrow points at the key."),
    warned(joins.warnings),
    whenLoaded(keys, () => whenLoaded(joins, list)),
    joins.value?.length === top &&
      button({ type: "button", onClick: () => setTop(top + PAGE) }, "Show more"),
  );
}

/** @param {{ link: Ends, evidence: string }} props */
function Candidate({ link: proposed, evidence }) {
  const [link, setLink] = useState(proposed);
  const add = async () => (await confirm(link)) && go(linkHref(link));
  return li(
    {},
    div({ class: "grow" }, linkLine(link), p({ class: "muted" }, evidence)),
    iconButton("swap", "Turn round", () => setLink(between(link.to, link.from))),
    h(ActionButton, { run: add, label: `Add ${link.key}` }, "Add"),
  );
}
