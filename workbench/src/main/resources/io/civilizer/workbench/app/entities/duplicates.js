/** The duplicates of a table that is in no entity. */
/** @import { Cell } from "app/base/facts.js" */
/** @import { Table } from "app/base/sql.js" */

import { as, useRows } from "app/base/data.js";
import { count } from "app/base/format.js";
import { div, p, span } from "app/base/html.js";
import { useLimit } from "app/base/list.js";
import { idOf, sql } from "app/base/sql.js";
import { empty, warned, whenLoaded } from "app/base/states.js";
import { meter, panel } from "app/base/widgets.js";
import { recordName, sideBySide } from "app/entities/records.js";

const PAGE = 100;

/** @param {{ table: Table }} props */
export function Duplicates({ table }) {
  const { limit, more } = useLimit(PAGE);
  const found = useRows(
    sql`SELECT *, count(*) OVER (PARTITION BY cluster_id) AS cluster_size, count(*) OVER () AS all_rows,
      max(cluster_id) OVER () AS all_clusters
      FROM duplicates(${idOf(table)}) ORDER BY cluster_size DESC, cluster_id, file_row LIMIT ${limit}`,
    {
      cluster_id: as.number,
      row_key: as.text,
      file_row: as.cell,
      similarity: as.number,
      cells: (json) => /** @type {[string, Cell][]} */ (JSON.parse(json ?? "[]")),
      cluster_size: as.number,
      all_rows: as.number,
      all_clusters: as.number,
    },
    { keep: true },
  );
  return div(
    { class: "page" },
    warned(found.warnings),
    whenLoaded(
      found,
      (rows) => {
        const [first] = rows;
        if (!first) {
          return empty(
            "No duplicates",
            "No two rows of this table describe the same thing. An entity can still match it with other tables.",
          );
        }
        return [
          p(
            { class: "muted" },
            `${count(first.all_rows, "row")} describe ${count(first.all_clusters, "thing")}. An entity keeps one golden row for each, and has the reasons, merging and splitting.`,
          ),
          [...new Set(rows.map((row) => row.cluster_id))].map((id, place) => {
            const records = rows.filter((row) => row.cluster_id === id);
            const size = records[0]?.cluster_size ?? 0;
            return panel(
              {
                title: `Cluster ${place + 1}`,
                tools: span(
                  { class: "muted" },
                  `${records.length < size ? `${records.length} of ` : ""}${count(size, "record")}`,
                ),
              },
              sideBySide(
                records.map((record, at) => ({
                  key: String(at),
                  title: div(
                    { class: "entity-head" },
                    recordName(table, record.row_key, record.file_row),
                    span({ title: "Similarity to the others" }, meter(record.similarity)),
                  ),
                })),
                first.cells.map(([name], at) => ({
                  name,
                  values: records.map((record) => record.cells[at]?.[1]),
                })),
              ),
            );
          }),
          more(first.all_rows > rows.length),
        ];
      },
      "Comparing the rows",
    ),
  );
}
