/** What the sources hold: their tables, and how their files were read. */
/** @import { ComponentChildren } from "preact" */
/** @import { Loaded, Row } from "app/base/data.js" */
/** @import { ListColumn } from "app/base/list.js" */
/** @import { Table } from "app/base/sql.js" */
import { as, useRows } from "app/base/data.js";
import { number } from "app/base/format.js";
import { a, button, div, input, option, p, select, span } from "app/base/html.js";
import { useAllTables } from "app/base/linkage.js";
import { list } from "app/base/list.js";
import { go, hrefOf, hrefWith, useRoute } from "app/base/route.js";
import { idOf, sql } from "app/base/sql.js";
import { failed, loading, warned, whenLoaded } from "app/base/states.js";
import { badge, meter, panel, tabs, toneOf } from "app/base/widgets.js";
import { h } from "preact";

const PAGE = 100;

export const INDEXED_TABLE = {
  source_name: as.text,
  schema_name: as.text,
  table_name: as.text,
  row_count: as.number,
  cleanliness: as.number,
  is_examined: as.flag,
};

/**
 * @typedef {Loaded<Row<typeof INDEXED_TABLE>[]> & { warnings: string[] }} IndexedTables
 * @typedef {Table & { source?: string, rows?: number, cleanliness?: number }} Listed
 */

/** @type {Record<string, { title: string, compare: (x: Listed, y: Listed) => number }>} */
const ORDERS = {
  name: { title: "By name", compare: () => 0 },
  rows: { title: "Most rows first", compare: (x, y) => (y.rows ?? -1) - (x.rows ?? -1) },
  cleanliness: {
    title: "Least clean first",
    compare: (x, y) => (x.cleanliness ?? 2) - (y.cleanliness ?? 2),
  },
};

/** @param {{ sources: string[], hasFiles: boolean, indexed: IndexedTables }} props */
export function Contents({ sources, hasFiles, indexed }) {
  const { choices } = useRoute();
  const isFiles = hasFiles && choices.get("view") === "files";
  /** @param {string} choice */
  const choose = (choice) => (/** @type {{ currentTarget: { value: string } }} */ event) =>
    go(hrefWith({ [choice]: event.currentTarget.value || null, shown: null }), { replace: true });
  return panel(
    {
      title: isFiles ? "How the files are read" : "Tables",
      tools:
        hasFiles &&
        tabs([
          { label: "Tables", href: hrefWith({ view: null, shown: null }), isCurrent: !isFiles },
          { label: "Files", href: hrefWith({ view: "files", shown: null }), isCurrent: isFiles },
        ]),
    },
    div(
      { class: "sources-filters row" },
      input({
        type: "search",
        class: "grow",
        placeholder: "Filter by name",
        "aria-label": "Filter by name",
        value: choices.get("q") ?? "",
        onInput: choose("q"),
      }),
      select(
        { "aria-label": "Source", value: choices.get("source") ?? "", onChange: choose("source") },
        option({ value: "" }, "All sources"),
        sources.map((source) => option({ value: source }, source)),
      ),
      !isFiles &&
        select(
          {
            "aria-label": "Order",
            value: choices.get("order") ?? "name",
            onChange: choose("order"),
          },
          Object.entries(ORDERS).map(([value, { title }]) => option({ value }, title)),
        ),
    ),
    isFiles ? h(Files, { choices }) : h(Tables, { choices, sources, indexed }),
  );
}

/** @param {{ choices: URLSearchParams, sources: string[], indexed: IndexedTables }} props */
function Tables({ choices, sources, indexed }) {
  // The sources themselves may be slow to answer, so the index's tables do not wait for them.
  const present = useAllTables();
  return [
    warned([...indexed.warnings, ...present.warnings]),
    present.error && failed(present.error.message, present.retry),
    whenLoaded(indexed, (known) => {
      /** @type {Map<string, Listed>} */
      const tables = new Map();
      const longestFirst = [...sources].sort((x, y) => y.length - x.length);
      for (const table of present.value ?? []) {
        // A schema is NAME, or NAME_schema.
        const source = longestFirst.find((name) => `${table.schema}_`.startsWith(`${name}_`));
        if (source) {
          tables.set(idOf(table), { ...table, source });
        }
      }
      for (const row of known) {
        const table = { schema: row.schema_name, table: row.table_name };
        tables.set(idOf(table), {
          ...table,
          source: row.source_name,
          rows: row.row_count,
          cleanliness: row.is_examined ? row.cleanliness : undefined,
        });
      }
      if (tables.size === 0 && present.isLoading) {
        return loading("Listing the tables");
      }
      const order = Object.entries(ORDERS).find(([key]) => key === choices.get("order"))?.[1];
      const sorted = [...tables.values()].sort(
        (x, y) =>
          order?.compare(x, y) ||
          x.schema.localeCompare(y.schema) ||
          x.table.localeCompare(y.table),
      );
      return filtered(choices, sorted, [
        { title: "Table", show: linkTo },
        {
          title: "Rows",
          kind: "number",
          show: (table) => (table.rows === undefined ? "" : number(table.rows)),
        },
        { title: "Cleanliness", kind: "fit", show: cleanlinessOf },
      ]);
    }),
  ];
}

/** @param {Listed} table */
function cleanlinessOf(table) {
  if (table.cleanliness === undefined) {
    return span({ class: "muted" }, table.rows === undefined ? "Not indexed" : "Not examined");
  }
  return a(
    { class: "sources-meter", href: hrefOf("clean", table), title: `Clean ${idOf(table)}` },
    meter(table.cleanliness, toneOf(table.cleanliness)),
  );
}

/** The worst comes first. */
const STATUSES = ["unreadable", "warning", "skipped", "readable"];

/** @param {{ choices: URLSearchParams }} props */
function Files({ choices }) {
  const files = useRows(
    sql`SELECT schema_name AS source, schema_name AS "schema", table_name AS "table", status, read_as, detail
      FROM linkage.files
      UNION ALL SELECT source_name, source_name, path, 'skipped', NULL, reason FROM linkage.skipped_files
      ORDER BY 1, 3`,
    {
      source: as.text,
      schema: as.text,
      table: as.text,
      status: as.text,
      read_as: as.text,
      detail: as.text,
    },
  );
  return [
    warned(files.warnings),
    whenLoaded(
      files,
      (all) =>
        filtered(
          choices,
          [...all].sort((x, y) => STATUSES.indexOf(x.status) - STATUSES.indexOf(y.status)),
          [
            {
              title: "Status",
              kind: "fit",
              show: ({ status }) =>
                badge(
                  status,
                  status === "unreadable" ? "bad" : status === "warning" ? "warning" : undefined,
                ),
            },
            {
              title: "Table or file",
              show: (file) =>
                file.read_as ? linkTo(file) : nameOf(file, file.status === "skipped" ? "/" : "."),
            },
            {
              title: "How it is read",
              show: (file) => [p({ class: "muted" }, file.read_as), p({}, file.detail)],
            },
          ],
        ),
      "Reading the files",
    ),
  ];
}

/** @param {Table} table */
function linkTo(table) {
  return a({ href: hrefOf("table", table) }, nameOf(table));
}

/** @param {Table} table */
function nameOf({ schema, table }, separator = ".") {
  return span(
    { class: "sources-name", title: schema + separator + table },
    span({ class: "muted" }, schema + separator),
    table,
  );
}

/**
 * The first of the rows that the address's filters leave, and a way to more.
 * @template {Listed} T
 * @param {URLSearchParams} choices
 * @param {T[]} rows
 * @param {ListColumn<T>[]} columns
 * @returns {ComponentChildren}
 */
function filtered(choices, rows, columns) {
  const words = (choices.get("q") ?? "").toLowerCase().split(/\s+/);
  const source = choices.get("source");
  const found = rows.filter(
    (row) =>
      (source === null || row.source === source) &&
      words.every((word) => `${row.schema}.${row.table}`.toLowerCase().includes(word)),
  );
  if (found.length === 0) {
    return p({ class: "padded muted" }, rows.length === 0 ? "None so far." : "Nothing matches.");
  }
  const shown = Math.max(PAGE, Number(choices.get("shown")) || 0);
  const isCut = found.length > shown;
  const onClick = () => go(hrefWith({ shown: isCut ? `${shown * 4}` : null }), { replace: true });
  return [
    list(found.slice(0, shown), (row) => idOf(row), columns),
    found.length > PAGE &&
      div(
        { class: "sources-more row" },
        button({ type: "button", class: "quiet", onClick }, isCut ? "Show more" : "Show fewer"),
        span(
          { class: "muted" },
          `${number(Math.min(shown, found.length))} of ${number(found.length)}`,
        ),
      ),
  ];
}
