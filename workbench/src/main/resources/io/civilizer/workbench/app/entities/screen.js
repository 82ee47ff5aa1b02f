/** @import { Table } from "app/base/sql.js" */
import { as, useRows } from "app/base/data.js";
import { a, div, span } from "app/base/html.js";
import { list } from "app/base/list.js";
import { TablePicker } from "app/base/picker.js";
import { go, href, hrefOf, useChosenTable, useRoute } from "app/base/route.js";
import { idOf, sql } from "app/base/sql.js";
import { empty, loading, whenLoaded } from "app/base/states.js";
import { heading, panel, tabs } from "app/base/widgets.js";
import { Clusters } from "app/entities/clusters.js";
import { DropButton, NewEntityButton } from "app/entities/definition.js";
import { Duplicates } from "app/entities/duplicates.js";
import { Pairs } from "app/entities/pairs.js";
import { Fragment, h } from "preact";

/** @typedef {{ name: string, tables: Table[] }} Entity */

export function EntitiesScreen() {
  const { choices } = useRoute();
  const table = useChosenTable();
  const members = useRows(
    sql`SELECT entity_name, schema_name AS "schema", table_name AS "table" FROM linkage.entities`,
    { entity_name: as.text, schema: as.text, table: as.text },
  );
  if (!members.value) {
    return h(
      Fragment,
      null,
      heading("Entities"),
      whenLoaded(members, () => null),
    );
  }
  const rows = members.value;
  const entities = [...new Set(rows.map((row) => row.entity_name))].map((name) => ({
    name,
    tables: rows.filter((row) => row.entity_name === name),
  }));
  const wanted =
    choices.get("entity") ?? rows.find((row) => table && idOf(row) === idOf(table))?.entity_name;
  const entity = entities.find(({ name }) => name === wanted);
  if (entity) {
    return entityPage(entity, choices.get("view") === "pairs");
  } else if (members.isLoading && wanted !== undefined) {
    return h(Fragment, null, heading(trail(wanted)), loading("Loading"));
  } else if (wanted !== undefined) {
    return h(
      Fragment,
      null,
      heading(trail(wanted)),
      empty(
        "No such entity",
        "It may have been dropped.",
        a({ href: href("entities") }, "All entities"),
      ),
    );
  }
  return table
    ? h(
        Fragment,
        null,
        heading(
          trail("Duplicates"),
          h(TablePicker, { table, onChoose: showDuplicates }),
          div({ class: "grow" }),
          h(NewEntityButton, { tables: [table], label: "Make an entity" }),
        ),
        h(Duplicates, { key: idOf(table), table }),
      )
    : overview(entities);
}

/** @param {Table} table */
function showDuplicates(table) {
  go(hrefOf("entities", table));
}

/** @param {string} title */
function trail(title) {
  return [a({ href: href("entities") }, "Entities"), span({ class: "muted" }, " / "), title];
}

/** @param {Entity[]} entities */
function overview(entities) {
  return h(
    Fragment,
    null,
    heading(
      "Entities",
      div({ class: "grow" }),
      h(TablePicker, { table: null, onChoose: showDuplicates, label: "Find a table's duplicates" }),
      h(NewEntityButton, { tables: [], label: "New entity" }),
    ),
    entities.length === 0
      ? empty(
          "No entities yet",
          "An entity matches the records of one or more tables, and keeps one golden row for each customer, product or place.",
        )
      : div(
          { class: "page" },
          panel(
            { title: "All entities" },
            list(entities, ({ name }) => name, [
              {
                title: "Entity",
                show: ({ name }) => a({ href: href("entities", { entity: name }) }, name),
              },
              {
                title: "Made of",
                show: ({ tables }) =>
                  div(
                    { class: "row" },
                    tables.map((table) =>
                      a(
                        { class: "entity-table", href: hrefOf("table", table) },
                        `${table.schema}.${table.table}`,
                      ),
                    ),
                  ),
              },
              { title: "", kind: "actions", show: ({ name }) => h(DropButton, { entity: name }) },
            ]),
          ),
        ),
  );
}

/**
 * @param {Entity} entity
 * @param {boolean} showsPairs
 */
function entityPage(entity, showsPairs) {
  return h(
    Fragment,
    null,
    heading(
      trail(entity.name),
      tabs([
        {
          label: "Clusters",
          href: href("entities", { entity: entity.name }),
          isCurrent: !showsPairs,
        },
        {
          label: "Doubtful pairs",
          href: href("entities", { entity: entity.name, view: "pairs" }),
          isCurrent: showsPairs,
        },
      ]),
      div({ class: "grow" }),
      h(DropButton, { entity: entity.name }),
    ),
    h(showsPairs ? Pairs : Clusters, { key: entity.name, entity }),
  );
}
