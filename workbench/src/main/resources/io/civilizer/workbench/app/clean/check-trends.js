/** How a check, and its table's figures, have gone from load to load. */
/** @import { Table } from "app/base/sql.js" */
import { Chart } from "app/base/chart.js";
import { as, useRows } from "app/base/data.js";
import { count, moment, number, percent } from "app/base/format.js";
import { div, h3, li, p, span, strong, ul } from "app/base/html.js";
import { sql } from "app/base/sql.js";
import { whenLoaded } from "app/base/states.js";
import { panel } from "app/base/widgets.js";
import { h } from "preact";

const CLEANLINESS = "Cleanliness";

/** @param {{ id: string, label: string }} props */
export function CheckTrend({ id, label }) {
  const results = useRows(
    sql`SELECT * FROM linkage.check_results WHERE check_id = ${id} ORDER BY measured_at`,
    {
      measured_at: as.text,
      status: as.text,
      violations: as.numberOrNull,
      row_count: as.numberOrNull,
    },
  );
  return panel(
    { title: "Trend", tools: span({ class: "checks-label muted", title: label }, label) },
    whenLoaded(results, (all) => {
      if (all.length === 0) {
        return p(
          { class: "padded muted" },
          "No result is recorded yet. The next index records one, and so does each later load.",
        );
      }
      // A check on the table as a whole has no violating rows.
      const countsRows = all.some((result) => result.violations !== null);
      const name = countsRows ? "Violating rows" : "Rows of the table";
      const passed = all.filter((result) => result.status === "passed").length;
      return div(
        { class: "padded stack" },
        p({}, `Passed in ${number(passed)} of ${count(all.length, "load")}.`),
        ul(
          { class: "checks-strip", "aria-label": "Result of each load" },
          all.map(({ measured_at, status }) => {
            const text = `${moment(measured_at)}: ${status}`;
            const tone = status === "passed" ? "good" : status === "failed" ? "bad" : "warning";
            return li({ class: tone, title: text, "aria-label": text });
          }),
        ),
        all.length > 1 && [
          h3({ class: "checks-caption" }, name),
          trend(
            name,
            all,
            all.map((result) => (countsRows ? result.violations : result.row_count)),
          ),
        ],
      );
    }),
  );
}

/** @param {{ table: Table }} props */
export function LoadTrend({ table }) {
  const loads = useRows(
    sql`SELECT measured_at, max(row_count) AS row_count, avg(null_fraction) AS null_fraction,
      sum(suspect_cells) AS suspect_cells, avg(cleanliness) AS cleanliness
      FROM linkage.metrics WHERE schema_name = ${table.schema} AND table_name = ${table.table}
      GROUP BY 1 ORDER BY 1`,
    {
      measured_at: as.text,
      row_count: as.number,
      null_fraction: as.number,
      suspect_cells: as.numberOrNull,
      cleanliness: as.numberOrNull,
    },
  );
  const all = loads.value ?? [];
  const latest = all.at(-1);

  /**
   * @param {string} name
   * @param {(number | null)[]} values
   * @param {boolean} isShare
   */
  const figure = (name, values, isShare = false) => {
    const last = values.at(-1) ?? null;
    const drawn = values.map((each) =>
      isShare && each !== null ? Number((each * 100).toPrecision(8)) : each,
    );
    return div(
      {},
      h3({ class: "checks-caption" }, name),
      strong({}, last === null ? "Not measured" : (isShare ? percent : number)(last)),
      all.length > 1 &&
        values.some((each) => each !== null) &&
        trend(isShare ? `${name}, %` : name, all, drawn),
    );
  };
  const tools =
    latest &&
    span(
      { class: "muted" },
      `${count(all.length, "load")}, the last on ${moment(latest.measured_at)}`,
    );
  return panel(
    { title: "Loads", tools },
    whenLoaded(loads, () =>
      all.length === 0
        ? p(
            { class: "padded muted" },
            "No load is recorded. An index records those of a source's tables.",
          )
        : div(
            { class: "checks-figures padded" },
            figure(
              "Rows",
              all.map((load) => load.row_count),
            ),
            figure(
              "NULL cells",
              all.map((load) => load.null_fraction),
              true,
            ),
            figure(
              "Suspect cells",
              all.map((load) => load.suspect_cells),
            ),
            figure(
              CLEANLINESS,
              all.map((load) => load.cleanliness),
              true,
            ),
          ),
    ),
  );
}

/**
 * @param {string} name
 * @param {{ measured_at: string }[]} loads
 * @param {(number | null)[]} values
 */
function trend(name, loads, values) {
  return div(
    { class: "checks-chart" },
    h(Chart, {
      // Bars start at zero, where a change of cleanliness would not show.
      kind: name.startsWith(CLEANLINESS) ? "line" : "bar",
      title: `${name} in each load`,
      labels: loads.map((load) => moment(load.measured_at)),
      series: [{ name, values }],
    }),
  );
}
