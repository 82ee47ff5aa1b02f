/** The tables and links of the graph, as the index has them, and their addresses. */
/** @import { Loaded, Row } from "app/base/data.js" */
/** @import { Table } from "app/base/sql.js" */
import { as, useRows } from "app/base/data.js";
import { isReport } from "app/base/facts.js";
import { EDGES, ENDS, linkage } from "app/base/linkage.js";
import { hrefWith } from "app/base/route.js";
import { idOf, namesIn, sql } from "app/base/sql.js";
import { useMemo } from "preact/hooks";

/**
 * @typedef {Table & { id: string, rows: number, cleanliness: number | null }} Node
 * @typedef {Table & { id: string, columns: string[] }} End
 * @typedef {{ key: string, from: End, to: End }} Ends
 * @typedef {Ends & { isCopy: boolean, weight: number, origin: string, evidence: string, condition: string }} Link
 * @typedef {Ends & { actionId: number, madeBy: string, madeAt: string }} Rejection
 * @typedef {{ nodes: Map<string, Node>, links: Link[], rejections: Rejection[] }} Graph
 */

/** The most rows that the server gives. */
export const EVERY_ROW = { limit: 100_000 };

export const TABLE_NAME = { schema_name: as.text, table_name: as.text };

/** @returns {Loaded<Graph> & { warnings: string[] }} */
export function useGraph() {
  const tables = useRows(
    linkage("tables"),
    { ...TABLE_NAME, row_count: as.number, cleanliness: as.number, is_examined: as.flag },
    EVERY_ROW,
  );
  const edges = useRows(
    EDGES,
    {
      ...ENDS,
      relation: as.text,
      weight: as.number,
      origin: as.text,
      evidence: as.text,
      join_condition: as.text,
    },
    EVERY_ROW,
  );
  const rejected = useRows(
    isReport ? null : sql`SELECT * FROM linkage.rejected_links`,
    { ...ENDS, action_id: as.number, made_by: as.text, made_at: as.text },
    EVERY_ROW,
  );
  const parts = [tables, edges, rejected];
  const isLoading = parts.some((part) => part.isLoading);
  // The parts change together, or a link would be missing for a moment after its rejection.
  const last = useMemo(() => /** @type {{ graph?: Graph }} */ ({}), []);
  useMemo(() => {
    if (!isLoading && tables.value && edges.value) {
      const nodes = tables.value.map((row) => ({
        ...tableOf(row),
        rows: row.row_count,
        cleanliness: row.is_examined ? row.cleanliness : null,
      }));
      last.graph = {
        nodes: new Map(nodes.sort(byName).map((node) => [node.id, node])),
        links: edges.value.map((row) => ({
          ...endsOf(row),
          isCopy: row.relation === "subsumption",
          weight: row.weight,
          origin: row.origin,
          evidence: row.evidence,
          condition: row.join_condition,
        })),
        rejections: (rejected.value ?? []).map((row) => ({
          ...endsOf(row),
          actionId: row.action_id,
          madeBy: row.made_by,
          madeAt: row.made_at,
        })),
      };
    }
  }, [isLoading, tables.value, edges.value, rejected.value]);
  return {
    value: last.graph,
    error: parts.find((part) => part.error)?.error,
    isLoading,
    warnings: [...new Set(parts.flatMap((part) => part.warnings))],
    retry: () => {
      for (const part of parts) {
        part.retry();
      }
    },
  };
}

const NATURAL = new Intl.Collator("en", { numeric: true });

/**
 * @param {Table} a
 * @param {Table} b
 */
function byName(a, b) {
  return NATURAL.compare(a.schema, b.schema) || NATURAL.compare(a.table, b.table);
}

/** @param {Row<typeof TABLE_NAME>} row */
export function tableOf({ schema_name: schema, table_name: table }) {
  return { schema, table, id: idOf({ schema, table }) };
}

/**
 * @param {Row<typeof ENDS>} row
 * @returns {Ends}
 */
export function endsOf(row) {
  const from = tableOf({ schema_name: row.from_schema, table_name: row.from_table });
  const to = tableOf({ schema_name: row.to_schema, table_name: row.to_table });
  return between(
    { ...from, columns: namesIn(row.from_columns) },
    { ...to, columns: namesIn(row.to_columns) },
  );
}

/**
 * @param {End} from
 * @param {End} to
 * @returns {Ends}
 */
export function between(from, to) {
  return { from, to, key: `${textOf(from)} → ${textOf(to)}` };
}

/**
 * An end as `confirm_link` takes it. That of a copy is just its table.
 * @param {End} end
 */
export function textOf(end) {
  return end.columns.map((column) => idOf(end, column)).join(", ") || end.id;
}

/**
 * The tables that each table is linked with, in either direction.
 * @param {Iterable<string>} ids
 * @param {Ends[]} links
 */
export function neighbours(ids, links) {
  const all = new Map([...ids].map((id) => [id, /** @type {Set<string>} */ (new Set())]));
  for (const { from, to } of links) {
    if (from.id !== to.id && all.has(from.id) && all.has(to.id)) {
      all.get(from.id)?.add(to.id);
      all.get(to.id)?.add(from.id);
    }
  }
  return all;
}

/**
 * The tables that are at most that many links from one.
 * @param {Graph} graph
 * @param {string} id
 * @param {number} steps
 */
export function around(graph, id, steps) {
  const next = neighbours(graph.nodes.keys(), graph.links);
  let reached = new Set([id]);
  for (let step = 0; step < steps; step++) {
    reached = new Set([...reached].flatMap((near) => [near, ...(next.get(near) ?? [])]));
  }
  return [...graph.nodes.values()].filter((node) => reached.has(node.id));
}

export const NO_SELECTION = { schema: null, table: null, link: null };

/** @param {Table} table */
export function tableHref({ schema, table }) {
  return hrefWith({ ...NO_SELECTION, schema, table });
}

/** @param {Ends} link */
export function linkHref(link) {
  return hrefWith({ ...NO_SELECTION, link: link.key });
}
