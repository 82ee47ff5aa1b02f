/** The text columns of a table, and the clusters of spellings in the one that is chosen. */
/** @import { Column } from "app/base/facts.js" */
/** @import { Table } from "app/base/sql.js" */
/** @import { Member } from "app/clean/cluster.js" */

import { as, MOST_ROWS, run, useRows } from "app/base/data.js";
import { count, number } from "app/base/format.js";
import { div, header, p, span } from "app/base/html.js";
import { useLimit } from "app/base/list.js";
import { go, hrefWith, useRoute } from "app/base/route.js";
import { idOf, sql } from "app/base/sql.js";
import { empty, loading, warned, whenLoaded } from "app/base/states.js";
import { Cluster, MEMBER } from "app/clean/cluster.js";
import { sideList } from "app/clean/parts.js";
import { h } from "preact";
import { useEffect, useState } from "preact/hooks";

/** @param {{ table: Table, columns: Column[] }} props */
export function SpellingsView({ table, columns }) {
  const chosen = useRoute().choices.get("column");
  const texts = columns.filter(({ type }) => type === "VARCHAR").map((column) => column.name);
  const { counts, note } = useClusterCounts(table, texts);
  const first = texts.find((column) => counts.get(column));
  useEffect(() => {
    if (chosen === null && first !== undefined) {
      go(hrefWith({ column: first }), { replace: true });
    }
  }, [chosen, first]);
  if (texts.length === 0) {
    return empty("No text columns", "Only text can be spelled in several ways.");
  }
  return div(
    { class: "clean-split narrow" },
    div(
      { class: "clean-side" },
      header({ class: "muted" }, span({}, "Column"), span({}, "Clusters")),
      sideList(
        "Text columns",
        texts.map((column) => {
          const clusters = counts.get(column);
          return {
            href: hrefWith({ column }),
            isCurrent: column === chosen,
            content: [
              span({ class: clusters ? "clean-line" : "clean-line muted", title: column }, column),
              span(
                { class: clusters ? "clean-figure" : "clean-figure muted" },
                clusters === undefined ? "…" : clusters === null ? "?" : number(clusters),
              ),
            ],
          };
        }),
      ),
    ),
    chosen !== null
      ? h(Clusters, { key: chosen, table, column: chosen, onCount: note })
      : div(
          { class: "page" },
          first !== undefined || counts.size < texts.length
            ? loading("Comparing spellings")
            : empty(
                "No clusters found",
                [...counts.values()].includes(null)
                  ? "Some columns could not be compared. Choose one with a question mark to see why."
                  : "Each text column spells each of its values in one way.",
              ),
        ),
  );
}

/**
 * Each count reads a whole column, so they are taken one at a time, and not again after an action.
 * One that fails is null, and its column tells why when it is chosen.
 * @param {Table} table
 * @param {string[]} columns
 */
function useClusterCounts(table, columns) {
  const [counts, setCounts] = useState(/** @type {Map<string, number | null>} */ (new Map()));
  /** @type {(column: string, clusters: number | null) => void} */
  const note = (column, clusters) => setCounts((known) => new Map(known).set(column, clusters));
  useEffect(() => {
    const counting = new AbortController();
    (async () => {
      for (const column of columns) {
        const query = sql`SELECT max(cluster_id) FROM spellings(${idOf(table, column)})`;
        const result = await run(query, { signal: counting.signal }).catch(() => null);
        if (counting.signal.aborted) {
          return;
        }
        note(column, result && Number(result.rows[0]?.[0]));
      }
    })();
    return () => counting.abort();
  }, [JSON.stringify(columns)]);
  return { counts, note };
}

/** @param {{ table: Table, column: string, onCount: (column: string, clusters: number) => void }} props */
function Clusters({ table, column, onCount }) {
  const { limit, more } = useLimit(30);
  const members = useRows(
    sql`SELECT * FROM (SELECT *, max(cluster_id) OVER () AS clusters FROM spellings(${idOf(table, column)})) s
      WHERE cluster_id <= ${limit} ORDER BY cluster_id, "value" <> best_spelling, row_count DESC, "value"`,
    { ...MEMBER, clusters: as.number },
    { limit: MOST_ROWS, keep: true },
  );
  const total = members.value && (members.value[0]?.clusters ?? 0);
  useEffect(() => {
    if (total !== undefined) {
      onCount(column, total);
    }
  }, [total]);
  /** @type {Map<number, Member[]>} */
  const clusters = new Map();
  for (const member of members.value ?? []) {
    const cluster = clusters.get(member.cluster_id) ?? [];
    cluster.push(member);
    clusters.set(member.cluster_id, cluster);
  }
  return div(
    { class: "page" },
    warned(members.warnings),
    whenLoaded(
      members,
      () =>
        total
          ? [
              p(
                { class: "muted" },
                `${count(total, "cluster")} of values that may mean one thing, the largest first.`,
              ),
              // Keyed by their place, so that the focus passes to the next cluster after a merge.
              [...clusters].map(([id, cluster]) =>
                h(Cluster, {
                  key: id,
                  table,
                  column,
                  members: cluster,
                  isStale: members.isLoading,
                }),
              ),
              more(total > limit),
            ]
          : empty(`No clusters in ${column}`, "It spells each of its values in one way."),
      "Comparing spellings",
    ),
  );
}
