/** One cluster: its records beside the golden row, why they match, and what corrects it. */
/** @import { Row } from "app/base/data.js" */
/** @import { Entity } from "app/entities/screen.js" */
import { act } from "app/base/actions.js";
import { as, useRows } from "app/base/data.js";
import { count } from "app/base/format.js";
import { a, button, div, span } from "app/base/html.js";
import { list, useLimit } from "app/base/list.js";
import { go, hrefWith } from "app/base/route.js";
import { mayAct } from "app/base/server.js";
import { idOf, sql, tableOf } from "app/base/sql.js";
import { warned, whenLoaded } from "app/base/states.js";
import { ActionButton, badge, meter, panel, value } from "app/base/widgets.js";
import { recordName, sideBySide } from "app/entities/records.js";
import { SurvivorChoice } from "app/entities/survivor.js";
import { Fragment, h } from "preact";
import { useRef } from "preact/hooks";

const CELL = {
  entity_id: as.text,
  record_number: as.number,
  schema_name: as.text,
  table_name: as.text,
  row_key: as.text,
  file_row: as.cell,
  column_name: as.text,
  source_columns: as.cell,
  cell_value: as.cell,
  is_chosen: as.flag,
  rule: as.text,
  argument: as.cell,
};
const PAGE = 20;

/** @typedef {Row<typeof CELL>} Offer */

/**
 * @param {Entity} entity
 * @param {string | null} id
 */
function useOffers(entity, id) {
  return useRows(id === null ? null : sql`SELECT * FROM entity_cells(${entity.name}, ${id})`, CELL);
}

/**
 * The records' offers for each golden column that one of their tables has.
 * @param {Offer[]} offers
 */
function byColumn(offers) {
  const held = offers.filter((offer) => offer.source_columns !== null);
  return [...new Set(held.map((offer) => offer.column_name))].map((column) =>
    offers.filter((offer) => offer.column_name === column),
  );
}

/** @param {Offer} offer */
function shownValue(offer) {
  return offer.source_columns === null ? undefined : offer.cell_value;
}

/** @param {{ entity: Entity, id: string, other: string | null, onMerge: () => void }} props */
export function Cluster({ entity, id, other, onMerge }) {
  const own = useOffers(entity, id);
  const added = useOffers(entity, other);
  const { limit, more } = useLimit(PAGE);
  const element = useRef(/** @type {HTMLDivElement | null} */ (null));
  // The button that was pressed goes with the action.
  const keepFocus = () => element.current?.focus();

  /** @param {Offer} record */
  const split = async (record) => {
    const call = sql`CALL split_entity(${entity.name}, ${Number(record.entity_id)}, ${idOf(tableOf(record))}, ${record.row_key})`;
    if (await act(call, () => "Split the record off.")) {
      keepFocus();
    }
  };
  /** @param {Offer[]} offers */
  const golden = (offers) => {
    const columns = byColumn(offers);
    const records = columns[0] ?? [];
    const shown = records.slice(0, limit);
    return h(
      Fragment,
      null,
      panel(
        {
          title: "Records",
          tools: [
            span(
              { class: "muted" },
              `${count(records.length, "record")} · id ${records[0]?.entity_id}`,
            ),
            mayAct() &&
              button({ type: "button", "data-action": true, onClick: onMerge }, "Merge with…"),
          ],
        },
        sideBySide(
          shown.map((record) => ({
            key: `${idOf(tableOf(record))} ${record.row_key} ${record.file_row}`,
            title: div(
              { class: "entity-head" },
              badge(String(record.record_number)),
              recordName(tableOf(record), record.row_key, record.file_row),
              records.length > 1 &&
                h(
                  ActionButton,
                  {
                    kind: "quiet",
                    label: `Split off record ${record.record_number}`,
                    run: () => split(record),
                  },
                  "Split off",
                ),
            ),
          })),
          columns.map((column) => {
            const chosen = column.find((offer) => offer.is_chosen);
            return {
              name: column[0]?.column_name ?? "",
              values: column.slice(0, limit).map(shownValue),
              chosen: column.findIndex((offer) => offer.is_chosen),
              golden:
                chosen &&
                div(
                  { class: "entity-golden" },
                  div({}, value(chosen.cell_value)),
                  chosen.cell_value !== null &&
                    records.length > 1 &&
                    span(
                      {
                        title: `From record ${chosen.record_number}`,
                        role: "img",
                        "aria-label": `From record ${chosen.record_number}`,
                      },
                      badge(String(chosen.record_number)),
                    ),
                  h(SurvivorChoice, {
                    entity,
                    column: chosen.column_name,
                    rule: chosen.rule,
                    argument: chosen.argument,
                  }),
                ),
            };
          }),
          { hasGolden: true },
        ),
        more(records.length > limit),
      ),
      records.length > 1 && h(Reasons, { entity, id }),
    );
  };
  return div(
    { ref: element, class: "stack", tabIndex: -1 },
    warned(
      own.isCut
        ? [...own.warnings, "This cluster is too large to show all its columns."]
        : own.warnings,
    ),
    whenLoaded(own, (offers) =>
      other === null
        ? golden(offers)
        : whenLoaded(added, (others) =>
            others[0]?.entity_id === offers[0]?.entity_id
              ? golden(offers)
              : merging(entity, offers, others, keepFocus),
          ),
    ),
  );
}

/**
 * Two clusters side by side, before they are merged.
 * @param {Entity} entity
 * @param {Offer[]} own
 * @param {Offer[]} others
 * @param {() => void} onDone
 */
function merging(entity, own, others, onDone) {
  const columns = byColumn([...own, ...others]);
  const [id, otherId] = [Number(own[0]?.entity_id), Number(others[0]?.entity_id)];
  const from = hrefWith({});
  const run = async () => {
    const call = sql`CALL merge_entities(${entity.name}, ${id}, ${otherId})`;
    if ((await act(call, () => "Merged the two clusters.")) && hrefWith({}) === from) {
      onDone();
      go(hrefWith({ with: null }), { replace: true });
    }
  };
  return panel(
    {
      title: "Are these all the same?",
      tools: [
        a({ class: "button", href: hrefWith({ with: null }), onClick: onDone }, "Cancel"),
        h(ActionButton, { kind: "primary", run }, "Merge"),
      ],
    },
    sideBySide(
      (columns[0] ?? []).map((record) => ({
        key: `${record.entity_id} ${record.record_number}`,
        title: div(
          { class: "entity-head" },
          recordName(tableOf(record), record.row_key, record.file_row),
          Number(record.entity_id) === otherId && badge("to add", "accent"),
        ),
      })),
      columns.map((column) => ({
        name: column[0]?.column_name ?? "",
        values: column.map(shownValue),
      })),
    ),
  );
}

/** @param {{ entity: Entity, id: string }} props */
function Reasons({ entity, id }) {
  const ties = useRows(
    sql`SELECT record_number, partner_number, probability, reason FROM entity_reasons(${entity.name}, ${id})`,
    {
      record_number: as.number,
      partner_number: as.number,
      probability: as.number,
      reason: as.text,
    },
  );
  const pairOf = (/** @type {{ record_number: number, partner_number: number }} */ tie) =>
    `${tie.record_number} and ${tie.partner_number}`;
  return panel(
    { title: "Why they match" },
    // The records may have other numbers after an action.
    whenLoaded(
      ties.isLoading ? { ...ties, value: undefined } : ties,
      (all) =>
        list(all, pairOf, [
          { title: "Records", kind: "fit", show: pairOf },
          { title: "Probability", kind: "fit", show: (tie) => meter(tie.probability) },
          { title: "Reason", show: (tie) => tie.reason },
        ]),
      "Comparing the records",
    ),
  );
}
