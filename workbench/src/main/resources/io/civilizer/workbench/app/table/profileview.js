/** All that the index knows of one table, in the workbench and in the report alike. */
/** @import { Table } from "app/base/sql.js" */
/** @import { Profile } from "app/table/profile.js" */
import { facts, isReport } from "app/base/facts.js";
import { count, moment, percent } from "app/base/format.js";
import { a, button, dd, div, dl, dt, h3, header, section, span } from "app/base/html.js";
import { href, hrefOf, useRoute } from "app/base/route.js";
import { empty, whenLoaded } from "app/base/states.js";
import { badge, meter, panel, toneOf } from "app/base/widgets.js";
import {
  counted,
  frequentLines,
  histogram,
  indexedValue,
  isCut,
  useIndexed,
  useProfiles,
  withoutRepeats,
} from "app/table/profile.js";
import { Relations } from "app/table/relations.js";
import { WorstCells } from "app/table/worstcells.js";
import { h } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const FIRST_VALUES = 5;

/** @param {{ table: Table }} props */
export function ProfileView({ table }) {
  const indexed = useIndexed(table);
  const profiles = useProfiles(table);
  const wanted = useRoute().choices.get("column");
  return div(
    { class: "page" },
    whenLoaded(indexed, ([known]) => {
      if (!known) {
        return notIndexed(table);
      }
      const basis = [
        known.sampled_rows < known.row_count &&
          `From a sample of ${count(known.sampled_rows, "row")}`,
        `Indexed ${moment(known.indexed_at)}`,
        facts.report && `Report of ${moment(facts.report.madeAt)}`,
      ];
      return div(
        { class: "profile" },
        div(
          { class: "stack" },
          panel(
            {
              title: "Columns",
              tools: span({ class: "muted" }, basis.filter(Boolean).join(" · ")),
            },
            whenLoaded(profiles, (all) =>
              div(
                { class: "profile-columns" },
                [...all.values()].map((profile) =>
                  h(Column, {
                    key: profile.name,
                    table,
                    profile,
                    isWanted: profile.name === wanted,
                  }),
                ),
              ),
            ),
          ),
          h(WorstCells, { table, isExamined: known.is_examined }),
        ),
        h(Relations, { table }),
      );
    }),
  );
}

/** @param {Table} table */
function notIndexed({ schema, table }) {
  const title = `No profile of ${schema}.${table}`;
  return isReport
    ? empty(title, "This report has no such table. Choose another above.")
    : empty(
        title,
        "The index has no table of that name. A new table has a profile once it is indexed, and a view has none.",
        a({ class: "button", href: href("sources") }, "Go to Sources"),
      );
}

/** @param {{ table: Table, profile: Profile, isWanted: boolean }} props */
function Column({ table, profile, isWanted }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (isWanted) {
      element.current?.scrollIntoView({ block: "nearest" });
    }
  }, [isWanted]);
  const { name, min, max, cleanliness } = profile;
  return section(
    { ref: element, "aria-label": `Column ${name}`, "aria-current": isWanted || undefined },
    header(
      {},
      h3({}, isReport ? name : a({ href: hrefOf("table", table, { column: name }) }, name)),
      span({ class: "profile-type" }, profile.type),
      profile.domain && badge(profile.domain),
    ),
    h(Values, { table, profile }),
    dl(
      {},
      fact("Distinct", counted(profile, profile.distinct)),
      fact("NULL", percent(profile.nullShare)),
      fact("Clean", cleanliness === null ? "Unknown" : meter(cleanliness, toneOf(cleanliness))),
    ),
    min !== null &&
      max !== null &&
      dl(
        { class: "profile-range" },
        fact("From", indexedValue(min)),
        fact("To", indexedValue(max)),
      ),
  );
}

/**
 * @param {string} term
 * @param {import("preact").ComponentChildren} content
 */
function fact(term, content) {
  return div({}, dt({}, term), dd({}, content));
}

/** @param {{ table: Table, profile: Profile }} props */
function Values({ table, profile }) {
  const [showsAll, setShowsAll] = useState(false);
  const bars = histogram(profile);
  const known = profile.frequent.length;
  const first = bars ? 0 : FIRST_VALUES;
  const shown = showsAll ? known : Math.min(first, known);
  const label = (/** @type {string} */ text) =>
    isReport || isCut(text)
      ? indexedValue(text)
      : a(
          { href: hrefOf("table", table, { is: JSON.stringify([profile.name, text]) }) },
          indexedValue(text),
        );
  return div(
    { class: "profile-values" },
    bars,
    shown > 0 && frequentLines(profile, shown, label),
    !bars && known === 0 && div({ class: "profile-plain" }, withoutRepeats(profile)),
    known > first &&
      button(
        {
          key: "more",
          type: "button",
          class: "quiet",
          "aria-expanded": showsAll,
          onClick: () => setShowsAll(!showsAll),
        },
        showsAll ? "Show less" : bars ? "Show frequent values" : "Show more",
      ),
  );
}
