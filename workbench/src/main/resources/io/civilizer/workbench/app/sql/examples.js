/** What an empty editor offers: queries on this workspace's own tables. */
/** @import { Sql } from "app/base/sql.js" */
import { as, useRows } from "app/base/data.js";
import { button, code, div, h2, span } from "app/base/html.js";
import { useAllTables } from "app/base/linkage.js";
import { idOf, name, sql } from "app/base/sql.js";
import { loading } from "app/base/states.js";

/** @param {{ onChoose: (example: Sql) => void }} props */
export function Examples({ onChoose }) {
  const tables = useAllTables();
  const categories = useRows(
    sql`SELECT schema_name AS "schema", table_name AS "table", column_name
      FROM linkage.columns c JOIN linkage.tables USING (schema_name, table_name)
      WHERE distinct_count BETWEEN 3 AND 30 AND distinct_count < row_count AND data_type = 'VARCHAR'
      ORDER BY c.cleanliness = 1, row_count DESC, 1, 2, 3 LIMIT 1`,
    { schema: as.text, table: as.text, column_name: as.text },
  );
  if (tables.isLoading) {
    return loading("Loading");
  }
  const category = categories.value?.[0];
  const first = tables.value?.[0];
  /** @type {[string, Sql | undefined][]} */
  const examples = [
    ["Look at a table", first && sql`SELECT * FROM ${name(first.schema, first.table)}`],
    [
      "List the functions and actions",
      sql`SELECT signature, summary, example FROM information_schema.routines`,
    ],
    [
      "Count rows by a column",
      category &&
        sql`SELECT ${name(category.column_name)}, count(*) FROM ${name(category.schema, category.table)} GROUP BY 1 ORDER BY 2 DESC`,
    ],
    ["List a table's suspect cells", category && sql`SELECT * FROM errors(${idOf(category)})`],
    ["Find what a table joins with", category && sql`SELECT * FROM joinable(${idOf(category)})`],
  ];
  return div(
    { class: "sql-examples" },
    h2({}, "Start with an example"),
    examples.map(
      ([title, query]) =>
        query &&
        button(
          { type: "button", onClick: () => onChoose(query) },
          span({}, title),
          code({}, query.text),
        ),
    ),
  );
}
