/** An entity's clusters, beside the one that is chosen. */
/** @import { Cell } from "app/base/facts.js" */
/** @import { Entity } from "app/entities/screen.js" */

import { useResult } from "app/base/data.js";
import { count } from "app/base/format.js";
import { a, div, li, span, ul } from "app/base/html.js";
import { useLimit } from "app/base/list.js";
import { go, hrefWith, useRoute } from "app/base/route.js";
import { SearchBox } from "app/base/searchbox.js";
import { joined, name, sql } from "app/base/sql.js";
import { empty, warned, whenLoaded } from "app/base/states.js";
import { badge, Dialog } from "app/base/widgets.js";
import { Cluster } from "app/entities/cluster.js";
import { h } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

const PAGE = 100;

/** @typedef {{ id: string, size: number, values: string[] }} Summary */

/** @param {{ entity: Entity }} props */
export function Clusters({ entity }) {
  const { choices } = useRoute();
  const [isMerging, setMerging] = useState(false);
  const id = choices.get("id");
  return div(
    { class: "entity-clusters" },
    h(ClusterList, {
      entity,
      search: choices.get("q") ?? "",
      onSearch: (q) => go(hrefWith({ q: q || null }), { replace: true }),
      current: id,
      hrefTo: (other) => hrefWith({ id: other, with: null }),
      onFirst: (first) => go(hrefWith({ id: first }), { replace: true }),
    }),
    div(
      { class: "page" },
      id !== null &&
        h(Cluster, {
          key: id,
          entity,
          id,
          other: choices.get("with"),
          onMerge: () => setMerging(true),
        }),
    ),
    isMerging &&
      h(
        Dialog,
        { title: "Merge with which cluster?", onClose: () => setMerging(false) },
        h(PartnerChoice, { entity, id, onChoose: () => setMerging(false) }),
      ),
  );
}

/** @param {{ entity: Entity, id: string | null, onChoose: () => void }} props */
function PartnerChoice({ entity, id, onChoose }) {
  const [search, onSearch] = useState("");
  const element = useRef(/** @type {HTMLDivElement | null} */ (null));
  // After the dialog around it has opened.
  useLayoutEffect(() => queueMicrotask(() => element.current?.querySelector("input")?.focus()), []);
  return div(
    { ref: element },
    h(ClusterList, {
      entity,
      search,
      onSearch,
      except: id,
      hrefTo: (other) => hrefWith({ with: other }),
      onChoose,
    }),
  );
}

/**
 * The clusters whose golden row holds each word, the largest first.
 * @param {Entity} entity
 * @param {string} search
 * @param {number} limit
 */
function useSummaries(entity, search, limit) {
  const golden = sql`SELECT * FROM ${name("entities", entity.name)}`;
  const words = search.match(/\S+/g) ?? [];
  const shape = useResult(words.length > 0 ? sql`${golden} LIMIT 0` : null);
  const texts = (shape.value?.columns ?? [])
    .slice(0, -1)
    .map((column) => sql`CAST(${name(column.name)} AS VARCHAR)`);
  const tests = words.map(
    (word) => sql`position(lower(${word}) IN lower(concat_ws(' ', ${joined(texts)}))) > 0`,
  );
  const filter = shape.value ? sql` WHERE ${joined(tests, " AND ")}` : sql``;
  const found = useResult(
    sql`${golden}${filter}
      ORDER BY record_count DESC, entity_id LIMIT ${limit + 1}`,
    { keep: true },
  );
  return shape.error ? shape : { ...found, isLoading: found.isLoading || shape.isLoading };
}

/**
 * Texts name a thing better than numbers do, so they come first.
 * @param {Cell[]} row of an entity's table
 * @returns {Summary}
 */
function summaryOf(row) {
  const values = row.slice(1, -1).filter((cell) => cell !== null);
  const isWordy = (/** @type {string} */ text) => Number(/^[^\p{L}]*$/u.test(text) ? 0 : 1);
  return {
    id: row[0] ?? "",
    size: Number(row.at(-1)),
    values: values.sort((one, other) => isWordy(other) - isWordy(one)),
  };
}

/**
 * The arrows move from the search box through the list.
 * @param {{ entity: Entity, search: string, onSearch: (search: string) => void, hrefTo: (id: string) => string,
 *   current?: string | null, except?: string | null, onFirst?: (id: string) => void, onChoose?: () => void }} props
 */
function ClusterList({ entity, search, onSearch, hrefTo, current, except, onFirst, onChoose }) {
  const { limit, more } = useLimit(PAGE);

  const found = useSummaries(entity, search, limit);
  const first = found.value?.rows[0]?.[0];
  useEffect(() => void (first && !current && onFirst?.(first)), [first, current]);

  return div(
    {
      class: "entity-list",
      onKeyDown: (event) => {
        const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
        if (step) {
          event.preventDefault();
          const stops = [...event.currentTarget.querySelectorAll("input, a, button")];
          /** @type {HTMLElement | undefined} */ (
            stops[stops.indexOf(/** @type {Element} */ (event.target)) + step]
          )?.focus();
        }
      },
    },
    h(SearchBox, { label: "Search the golden rows", text: search, onSearch }),
    whenLoaded(
      found,
      ({ rows, warnings }) => {
        const shown = rows
          .slice(0, limit)
          .map(summaryOf)
          .filter(({ id }) => id !== except);
        const stop = shown.find(({ id }) => id === current) ?? shown[0];
        return div(
          {
            class: "entity-found",
            tabIndex: -1,
            "aria-busy": found.isLoading,
          },
          warned(warnings),
          shown.length === 0 &&
            (search
              ? empty("Nothing found", "No golden row holds all these words.")
              : empty("No clusters", "There are no records to show.")),
          ul(
            { "aria-label": "Clusters" },
            shown.map(({ id, size, values }) =>
              li(
                { key: id },
                a(
                  {
                    href: hrefTo(id),
                    "aria-current": id === current,
                    tabIndex: id === stop?.id ? 0 : -1,
                    title: values.join(" · "),
                    onClick: onChoose,
                  },
                  span({}, values[0] ?? id),
                  span(
                    { role: "img", "aria-label": count(size, "record") },
                    badge(String(size), size > 1 ? "accent" : undefined),
                  ),
                  span({ class: "muted" }, values.slice(1, 6).join(" · ")),
                ),
              ),
            ),
          ),
          more(rows.length > limit),
        );
      },
      "Reading the records",
    ),
  );
}
