/** A table's checks: their results, what violates them, their trend, and those that could be added. */
/** @import { Row } from "app/base/data.js" */
/** @import { Sql, Table } from "app/base/sql.js" */
import { act } from "app/base/actions.js";
import { as, useRows } from "app/base/data.js";
import { count, percent } from "app/base/format.js";
import { a, code, div, p, span } from "app/base/html.js";
import { list } from "app/base/list.js";
import { hrefWith, useRoute, wholeNumber } from "app/base/route.js";
import { mayAct } from "app/base/server.js";
import { idOf, sql } from "app/base/sql.js";
import { empty, failed, warned, whenLoaded } from "app/base/states.js";
import { ActionButton, badge, panel } from "app/base/widgets.js";
import { CheckForm } from "app/clean/check-form.js";
import { CheckTrend, LoadTrend } from "app/clean/check-trends.js";
import { FIRST_EXAMPLES, MOST_EXAMPLES, violatingRows } from "app/clean/check-violations.js";
import { h } from "preact";
import { useRef } from "preact/hooks";

const CHECK = { check_id: as.text, name: as.cell, check_text: as.text, tolerance: as.number };
const RESULT = {
  check_id: as.text,
  status: as.text,
  violations: as.numberOrNull,
  detail: as.text,
  examples: as.text,
};

/** @typedef {Row<typeof CHECK>} Check */
/** @typedef {Row<typeof RESULT>} CheckResult */

/** @param {{ table: Table }} props */
export function ChecksView({ table }) {
  return div(
    { class: "page checks", key: idOf(table) },
    h(DeclaredChecks, { table }),
    h(SuggestedChecks, { table }),
    h(LoadTrend, { table }),
  );
}

/** For actions that take their own button away: the focus then goes to the part around it. */
function useActingWithin() {
  const part = useRef(/** @type {HTMLDivElement | null} */ (null));
  return {
    attributes: { ref: part, tabIndex: -1 },
    /**
     * @param {Sql} action
     * @param {(changed: number) => string} wording
     */
    run: async (action, wording) =>
      (await act(action, wording)) && part.current?.focus({ preventScroll: true }),
  };
}

/** @param {{ table: Table }} props */
function DeclaredChecks({ table }) {
  const { choices } = useRoute();
  const within = useActingWithin();
  const checks = useRows(
    sql`SELECT check_id, name, check_text, tolerance FROM linkage.checks
      WHERE schema_name = ${table.schema} AND table_name = ${table.table} ORDER BY action_id`,
    CHECK,
  );
  const examples = wholeNumber(choices.get("examples"), MOST_EXAMPLES) ?? FIRST_EXAMPLES;
  // The list is there at once, and the results take a pass over the table.
  const results = useRows(
    checks.value?.length
      ? sql`SELECT * FROM run_checks(${idOf(table)}, examples => ${examples})`
      : null,
    RESULT,
    { keep: true },
  );
  const resultOf = (/** @type {Check} */ check) =>
    results.value?.find((result) => result.check_id === check.check_id);
  const all = checks.value ?? [];
  const failing = all.filter((check) => (resultOf(check)?.status ?? "passed") !== "passed");
  const chosen =
    all.find((check) => check.check_id === choices.get("check")) ?? failing[0] ?? all[0];

  /** @param {Check} check */
  const dropButton = (check) =>
    h(
      ActionButton,
      {
        kind: "quiet",
        label: `Drop ${labelOf(check)}`,
        run: () =>
          within.run(
            sql`CALL drop_check(${idOf(table)}, ${check.check_id})`,
            () => `Dropped the check ${labelOf(check)}.`,
          ),
      },
      "Drop",
    );
  const tally =
    results.value &&
    span({ class: "muted" }, `${all.length - failing.length} of ${all.length} passed`);
  return [
    div(
      within.attributes,
      panel(
        { title: "Checks", tools: tally },
        warned(results.warnings),
        results.error && !checks.isLoading && failed(results.error.message, results.retry),
        whenLoaded(checks, () =>
          all.length === 0
            ? empty("No checks yet", "A check says what must hold for this table in every load.")
            : list(all, (check) => check.check_id, [
                {
                  title: "Status",
                  kind: "fit",
                  show: (check) => statusOf(resultOf(check), results.isLoading),
                },
                { title: "Check", show: (check) => linkTo(check, check === chosen) },
                { title: "Result", show: (check) => resultOf(check)?.detail },
                { title: "", kind: "actions", show: dropButton },
              ]),
        ),
        mayAct() && h(CheckForm, { table }),
      ),
    ),
    chosen &&
      div(
        { class: "checks-pair" },
        violatingRows(table, labelOf(chosen), resultOf(chosen), examples),
        h(CheckTrend, { id: chosen.check_id, label: labelOf(chosen) }),
      ),
  ];
}

/** @param {Check} check */
function labelOf(check) {
  return check.name ?? check.check_text;
}

/**
 * @param {CheckResult | undefined} result
 * @param {boolean} isRunning
 */
function statusOf(result, isRunning) {
  if (!result) {
    return badge(isRunning ? "running" : "unknown");
  }
  const { status } = result;
  return badge(status, status === "passed" ? "good" : status === "failed" ? "bad" : "warning");
}

/**
 * @param {Check} check
 * @param {boolean} isChosen
 */
function linkTo(check, isChosen) {
  return [
    a(
      { href: hrefWith({ check: check.check_id, examples: null }), "aria-current": isChosen },
      check.name ?? code({}, check.check_text),
    ),
    check.name !== null && p({ class: "muted" }, code({}, check.check_text)),
    check.tolerance > 0 && p({ class: "muted" }, `Tolerates ${percent(check.tolerance)}`),
  ];
}

/** @param {{ table: Table }} props */
function SuggestedChecks({ table }) {
  const within = useActingWithin();
  const suggested = useRows(sql`SELECT * FROM suggest_checks(${idOf(table)})`, {
    check_id: as.text,
    check_text: as.text,
    evidence: as.text,
  });
  const all = suggested.value ?? [];
  /** @param {typeof all} chosen */
  const accept = (chosen) =>
    within.run(
      sql`CALL accept_checks(${idOf(table)}, ${chosen.map((each) => each.check_id).join(", ")})`,
      (added) => `Added ${count(added, "check")}.`,
    );
  return div(
    within.attributes,
    panel(
      {
        title: "Suggested checks",
        tools:
          all.length > 1 && h(ActionButton, { run: () => accept(all) }, `Accept all ${all.length}`),
      },
      warned(suggested.warnings),
      whenLoaded(
        suggested,
        () =>
          all.length === 0
            ? p({ class: "padded muted" }, "The table's profile suggests no further check.")
            : list(all, (each) => each.check_id, [
                { title: "Check", show: (each) => code({}, each.check_text) },
                { title: "Evidence", show: (each) => span({ class: "muted" }, each.evidence) },
                {
                  title: "",
                  kind: "actions",
                  show: (each) =>
                    h(
                      ActionButton,
                      { label: `Accept ${each.check_text}`, run: () => accept([each]) },
                      "Accept",
                    ),
                },
              ]),
        "Trying checks on the table",
      ),
    ),
  );
}
