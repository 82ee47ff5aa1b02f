/** A table's standing rules. */
/** @import { Loaded, Row } from "app/base/data.js" */
/** @import { Result } from "app/base/facts.js" */
/** @import { Table } from "app/base/sql.js" */
import { act } from "app/base/actions.js";
import { as, useRows } from "app/base/data.js";
import { count, moment, number } from "app/base/format.js";
import { code, div, p, span } from "app/base/html.js";
import { list, useLimit } from "app/base/list.js";
import { sql } from "app/base/sql.js";
import { empty, warned, whenLoaded } from "app/base/states.js";
import { ActionButton, badge, panel } from "app/base/widgets.js";
import { change } from "app/clean/parts.js";
import { TransformForm } from "app/clean/transform.js";
import { h } from "preact";

const RULE = {
  rule_id: as.text,
  step: as.number,
  column_name: as.text,
  old_value: as.cell,
  new_value: as.cell,
  expression: as.cell,
  row_condition: as.cell,
  changed_cells: as.numberOrNull,
  failed_cells: as.numberOrNull,
  status: as.text,
  reason: as.cell,
  made_by: as.text,
  made_at: as.text,
};

/** @typedef {Row<typeof RULE>} Rule */

/** @param {{ table: Table, shape: Loaded<Result> }} props `shape` has the table's columns */
export function RulesView({ table, shape }) {
  const { limit, more } = useLimit(50);
  const rules = useRows(
    sql`SELECT * FROM linkage.rules
      WHERE schema_name = ${table.schema} AND table_name = ${table.table} ORDER BY step`,
    RULE,
    { limit, keep: true },
  );
  return div(
    { class: "page" },
    warned(rules.warnings),
    panel(
      { title: "Standing rules" },
      whenLoaded(rules, (rows) =>
        rows.length === 0
          ? empty("No rules yet", "A rule cleans a column in all present and future rows.")
          : list(rows, (rule) => rule.rule_id, [
              { title: "Step", kind: "fit", show: (rule) => number(rule.step) },
              { title: "Column", show: (rule) => rule.column_name },
              { title: "Rule", show: described },
              { title: "Changes", kind: "number", show: effect },
              {
                title: "Status",
                kind: "fit",
                show: ({ status }) =>
                  badge(
                    status,
                    status === "applied" ? "good" : status === "broken" ? "bad" : "warning",
                  ),
              },
              {
                title: "",
                kind: "actions",
                show: (rule) =>
                  h(
                    ActionButton,
                    {
                      kind: "quiet",
                      label: `Drop rule ${rule.step}`,
                      run: () =>
                        act(sql`CALL drop_rule(${rule.rule_id})`, () => "Dropped the rule."),
                    },
                    "Drop",
                  ),
              },
            ]),
      ),
      more(rules.isCut),
    ),
    whenLoaded(shape, ({ columns }) => h(TransformForm, { table, columns })),
  );
}

/** @param {Rule} rule */
function described(rule) {
  return div(
    { class: "clean-wrap", title: `Made by ${rule.made_by}, ${moment(rule.made_at)}` },
    rule.expression === null ? change(rule.old_value, rule.new_value) : code({}, rule.expression),
    rule.row_condition !== null && [
      span({ class: "muted" }, " where "),
      code({}, rule.row_condition),
    ],
    rule.reason !== null && p({ class: "muted" }, rule.reason),
  );
}

/** @param {Rule} rule */
function effect({ changed_cells: changed, failed_cells: failed }) {
  return [
    changed === null ? span({ class: "muted" }, "Not counted") : count(changed, "cell"),
    failed !== null && failed > 0 && p({}, badge(`fails on ${number(failed)}`, "bad")),
  ];
}
