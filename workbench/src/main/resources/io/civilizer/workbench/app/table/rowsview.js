/** @import { Table } from "app/base/sql.js" */
import { useResult } from "app/base/data.js";
import { name, sql } from "app/base/sql.js";
import { whenLoaded } from "app/base/states.js";
import { ResultGrid } from "app/grid/grid.js";
import { h } from "preact";

/** @param {{ table: Table }} props */
export function RowsView({ table }) {
  const rows = useResult(sql`SELECT * FROM ${name(table.schema, table.table)}`, { limit: 1000 });
  return whenLoaded(rows, (result) => h(ResultGrid, { result }));
}
