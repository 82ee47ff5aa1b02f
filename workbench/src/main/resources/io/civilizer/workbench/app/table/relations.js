/** A table's keys and links, and SQL that uses them. */
/** @import { Row } from "app/base/data.js" */
/** @import { Table } from "app/base/sql.js" */
/** @import { Route } from "app/table/joins.js" */
import { as, useRows } from "app/base/data.js";
import { percent } from "app/base/format.js";
import { a, div, label, li, option, p, select, span, strong, ul } from "app/base/html.js";
import { EDGES, ENDS, linkage } from "app/base/linkage.js";
import { go, hrefOf, hrefWith, useRoute } from "app/base/route.js";
import { idOf, name, namesIn, sql } from "app/base/sql.js";
import { whenLoaded } from "app/base/states.js";
import { badge, panel, SqlText } from "app/base/widgets.js";
import { joinOf, routesFrom } from "app/table/joins.js";
import { h } from "preact";
import { useMemo } from "preact/hooks";

const EDGE = {
  ...ENDS,
  relation: as.text,
  weight: as.number,
  origin: as.text,
  evidence: as.text,
  join_condition: as.text,
};

/** @param {Row<typeof EDGE>} edge */
function linkOf(edge) {
  return {
    ...edge,
    condition: edge.join_condition,
    from: {
      table: { schema: edge.from_schema, table: edge.from_table },
      columns: namesIn(edge.from_columns),
    },
    to: {
      table: { schema: edge.to_schema, table: edge.to_table },
      columns: namesIn(edge.to_columns),
    },
  };
}

/** @typedef {ReturnType<typeof linkOf>} Link */

/** @param {{ table: Table }} props */
export function Relations({ table }) {
  const keys = useRows(linkage("keys", table), {
    key_columns: as.text,
    is_primary: as.flag,
    origin: as.text,
    confidence: as.number,
  });
  const edges = useRows(EDGES, EDGE);
  const links = useMemo(
    () => (edges.value ?? []).map(linkOf).sort((one, other) => other.weight - one.weight),
    [edges.value],
  );
  const id = idOf(table);
  const from = name(table.schema, table.table);
  return div(
    { class: "stack" },
    panel(
      { title: "Keys" },
      whenLoaded(keys, (all) =>
        items(
          all.map((key) =>
            li(
              { class: "row" },
              strong({}, key.key_columns),
              key.is_primary && badge("primary", "accent"),
              standing(key.origin, key.confidence),
            ),
          ),
          "No key is known.",
        ),
      ),
    ),
    panel(
      { title: "Links" },
      whenLoaded(edges, () =>
        items(
          [
            ...links.filter((link) => idOf(link.from.table) === id).map((link) => item(link, true)),
            ...links
              .filter((link) => idOf(link.to.table) === id && idOf(link.from.table) !== id)
              .map((link) => item(link, false)),
          ],
          "No link is known.",
        ),
      ),
    ),
    panel(
      { title: "SQL" },
      div(
        { class: "padded stack" },
        [
          sql`SELECT * FROM ${from} LIMIT 100`,
          sql`SELECT * FROM errors(${id})`,
          sql`SELECT * FROM clean(TABLE ${from})`,
        ].map((statement) => h(SqlText, { statement })),
        h(Join, { table, links }),
      ),
    ),
  );
}

/**
 * @param {import("preact").VNode[]} all
 * @param {string} none
 */
function items(all, none) {
  return all.length > 0 ? ul({ class: "profile-items" }, all) : p({ class: "padded muted" }, none);
}

/**
 * @param {string} origin
 * @param {number} confidence
 */
function standing(origin, confidence) {
  return span(
    { class: "profile-standing muted" },
    origin === "discovered" ? `${origin}, ${percent(confidence)}` : origin,
  );
}

/**
 * @param {Link} link
 * @param {boolean} isOutgoing
 */
function item(link, isOutgoing) {
  const [own, other] = isOutgoing ? [link.from, link.to] : [link.to, link.from];
  const target = a({ href: hrefOf("table", other.table, { view: "profile" }) }, idOf(other.table));
  const sentence =
    link.relation === "subsumption"
      ? [isOutgoing ? "Is a copy of " : "Has the copy ", target]
      : [
          strong({}, own.columns.join(", ")),
          isOutgoing ? " refers to " : " is referred to by ",
          target,
          ` (${other.columns.join(", ")})`,
        ];
  return li(
    {},
    p({}, sentence),
    p({ class: "muted" }, link.evidence),
    standing(link.origin, link.weight),
  );
}

/** @param {Route} route */
function titleOf({ last: { from, to }, length }) {
  return length > 1
    ? `${idOf(to.table)}, over ${length} links`
    : `${idOf(to.table)}, on ${from.columns.join(", ")} = ${to.columns.join(", ")}`;
}

/** @param {{ table: Table, links: Link[] }} props */
function Join({ table, links }) {
  const routes = useMemo(() => {
    const keys = links.filter((link) => link.relation === "foreign_key");
    return new Map(routesFrom(table, keys).map((route) => [titleOf(route), route]));
  }, [idOf(table), links]);
  const chosen = routes.get(useRoute().choices.get("join") ?? "") ?? [...routes.values()][0];
  return (
    chosen && [
      label(
        {},
        "Join with",
        select(
          {
            value: titleOf(chosen),
            onChange: (event) =>
              go(hrefWith({ join: event.currentTarget.value }), { replace: true }),
          },
          [...routes.keys()].map((title) => option({ value: title }, title)),
        ),
      ),
      h(SqlText, {
        statement: sql`${joinOf(chosen)}
          LIMIT 100`,
      }),
    ]
  );
}
