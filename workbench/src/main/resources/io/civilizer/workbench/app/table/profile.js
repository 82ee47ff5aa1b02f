/** What the index knows of a table's columns, and the small picture over a column. */
/** @import { Loaded } from "app/base/data.js" */
/** @import { Table } from "app/base/sql.js" */
import { as, useRows } from "app/base/data.js";
import { count, number, percent } from "app/base/format.js";
import { classes, div, span } from "app/base/html.js";
import { linkage } from "app/base/linkage.js";
import { toneOf, value } from "app/base/widgets.js";
import { barsOf } from "app/table/histogram.js";
import { useMemo } from "preact/hooks";

/**
 * Its counts are estimates unless it is exact.
 * @typedef {object} Profile
 * @property {string} name
 * @property {string} type
 * @property {string | null} domain
 * @property {number} rows those of the table
 * @property {number} nullShare
 * @property {number} distinct
 * @property {string | null} min
 * @property {string | null} max
 * @property {number | null} cleanliness null until the table has been examined
 * @property {boolean} isExact
 * @property {{ low: string, high: string, rows: number }[]} buckets
 * @property {{ value: string, rows: number }[]} frequent the commonest first
 */

/** The index keeps this many characters of a value: `ColumnProfile.LONGEST_VALUE`. */
const LONGEST_VALUE = 200;

/** A column of so few values reads better as a list, though they are numbers. */
const FEW_VALUES = 6;

/**
 * The table's row of `linkage.tables`, or no row if it is not indexed.
 * @param {Table} table
 */
export function useIndexed(table) {
  return useRows(linkage("tables", table), {
    row_count: as.number,
    sampled_rows: as.number,
    cleanliness: as.number,
    is_examined: as.flag,
    indexed_at: as.text,
  });
}

/**
 * By column name, in the table's order. It is empty if the table is not indexed.
 * @param {Table} table
 * @returns {Loaded<Map<string, Profile>>}
 */
export function useProfiles(table) {
  const indexed = useIndexed(table);
  const columns = useRows(linkage("columns", table), {
    column_name: as.text,
    data_type: as.text,
    domain_name: as.cell,
    null_fraction: as.number,
    distinct_count: as.number,
    min_value: as.cell,
    max_value: as.cell,
    cleanliness: as.number,
    is_exact: as.flag,
  });
  const buckets = useRows(linkage("histograms", table), {
    column_name: as.text,
    low_value: as.text,
    high_value: as.text,
    row_count: as.number,
  });
  const frequent = useRows(linkage("frequent_values", table), {
    column_name: as.text,
    cell_value: as.text,
    row_count: as.number,
  });
  const parts = [indexed, columns, buckets, frequent];
  const profiles = useMemo(
    () => {
      if (!indexed.value || !columns.value || !buckets.value || !frequent.value) {
        return undefined;
      }
      /** @type {Map<string, Profile>} */
      const found = new Map();
      for (const column of columns.value) {
        found.set(column.column_name, {
          name: column.column_name,
          type: column.data_type,
          domain: column.domain_name,
          rows: indexed.value[0]?.row_count ?? 0,
          nullShare: column.null_fraction,
          distinct: column.distinct_count,
          min: column.min_value,
          max: column.max_value,
          cleanliness: indexed.value[0]?.is_examined ? column.cleanliness : null,
          isExact: column.is_exact,
          buckets: [],
          frequent: [],
        });
      }
      for (const { column_name, low_value, high_value, row_count } of buckets.value) {
        found.get(column_name)?.buckets.push({ low: low_value, high: high_value, rows: row_count });
      }
      for (const { column_name, cell_value, row_count } of frequent.value) {
        found.get(column_name)?.frequent.push({ value: cell_value, rows: row_count });
      }
      return found;
    },
    parts.map((part) => part.value),
  );
  return {
    value: profiles,
    error: parts.find((part) => part.error)?.error,
    isLoading: parts.some((part) => part.isLoading),
    retry: () => {
      for (const part of parts) {
        part.retry();
      }
    },
  };
}

/**
 * Whether the index has kept only the start of the value, to which it has added dots.
 * @param {string} text
 */
export function isCut(text) {
  return text.length > LONGEST_VALUE;
}

/**
 * A value as the index has it.
 * @param {string} text
 */
export function indexedValue(text) {
  return [
    value(text.slice(0, LONGEST_VALUE)),
    isCut(text) && span({ class: "absent" }, " … (its start)"),
  ];
}

/**
 * One of the profile's counts.
 * @param {Profile} profile
 * @param {number} amount
 */
export function counted(profile, amount) {
  return `${profile.isExact ? "" : "≈"}${number(amount)}`;
}

/**
 * Its histogram, or null where the frequent values say more.
 * @param {Profile} profile
 */
export function histogram(profile) {
  const isListed = profile.distinct <= Math.min(FEW_VALUES, profile.frequent.length);
  const bars = isListed ? null : barsOf(profile);
  const tallest = Math.max(...(bars ?? []));
  return (
    bars &&
    div(
      {
        class: "profile-bars",
        role: "img",
        "aria-label": `Histogram from ${profile.min} to ${profile.max}`,
      },
      bars.map((rows) =>
        span({
          title: `About ${count(Math.round(rows), "row")}`,
          style: { height: rows > 0 ? `max(1px, ${(100 * rows) / tallest}%)` : 0 },
        }),
      ),
    )
  );
}

/**
 * A line with a count, over a bar that is as long as its share of the table's rows.
 * @param {Profile} profile
 * @param {import("preact").ComponentChildren} label
 * @param {number} rows
 * @param {string} [title]
 */
export function shareLine(profile, label, rows, title) {
  return div(
    { class: "profile-share", title, style: { "--share": `${(100 * rows) / profile.rows}%` } },
    span({}, label),
    span({}, counted(profile, rows)),
  );
}

/**
 * The first frequent values, and a line for the rows that hold any other.
 * @param {Profile} profile
 * @param {number} shown
 * @param {(text: string) => import("preact").ComponentChildren} label
 */
export function frequentLines(profile, shown, label = indexedValue) {
  const listed = profile.frequent.slice(0, shown);
  const others = profile.distinct - listed.length;
  const rest = listed.reduce(
    (left, { rows }) => left - rows,
    Math.round(profile.rows * (1 - profile.nullShare)),
  );
  return [
    listed.map(({ value: text, rows }) => shareLine(profile, label(text), rows, text)),
    others > 0 &&
      div(
        { class: "profile-share muted" },
        span({}, `${counted(profile, others)} ${others === 1 ? "other" : "others"}`),
        span({}, counted(profile, Math.max(others, rest))),
      ),
  ];
}

/**
 * What to say of a column that has neither a histogram nor a frequent value.
 * @param {Profile} profile
 */
export function withoutRepeats(profile) {
  if (profile.distinct === 0) {
    return "No values";
  }
  return profile.isExact ? "No value repeats" : "No repeat in the sample";
}

/**
 * It is 56 px high, and as wide as its parent.
 * @param {{ profile: Profile | undefined }} props
 */
export function ColumnSummary({ profile }) {
  return useMemo(
    () => div({ class: "profile-summary" }, profile && [picture(profile), figures(profile)]),
    [profile],
  );
}

/** @param {Profile} profile */
function picture(profile) {
  const bars = histogram(profile);
  if (bars) {
    const ends = [profile.min, profile.max].map((end) => span({ title: end ?? "" }, end));
    return div({}, bars, div({ class: "profile-ends" }, ends));
  }
  const fitsWhole = profile.distinct <= 3 && profile.frequent.length === profile.distinct;
  return profile.frequent.length > 0
    ? div({}, frequentLines(profile, fitsWhole ? 3 : 2))
    : div({ class: "profile-plain" }, withoutRepeats(profile));
}

/** @param {Profile} profile */
function figures({ nullShare, cleanliness }) {
  return div(
    { class: "profile-ends profile-shares" },
    span({ title: "Share of NULLs" }, `${percent(nullShare)} null`),
    cleanliness !== null &&
      span(
        {
          title: "Cleanliness",
          class: classes("profile-toned", cleanliness < 1 && toneOf(cleanliness)),
        },
        `${percent(cleanliness)} clean`,
      ),
  );
}
