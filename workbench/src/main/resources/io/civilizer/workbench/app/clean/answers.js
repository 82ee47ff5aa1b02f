/** What a review has done so far, its summary, and its plan for those who may not answer. */
/** @import { Sql } from "app/base/sql.js" */
/** @import { Answer, Progress, ReviewRun } from "app/clean/run.js" */
import { as, useRows } from "app/base/data.js";
import { count, number } from "app/base/format.js";
import { button, div, h2, p, pre, section, span } from "app/base/html.js";
import { Commands, useSeen } from "app/base/keys.js";
import { list } from "app/base/list.js";
import { sql } from "app/base/sql.js";
import { empty, warned, whenLoaded } from "app/base/states.js";
import { badge, meter, panel, value } from "app/base/widgets.js";
import { change, oldValue } from "app/clean/parts.js";
import { planQuery, STEP } from "app/clean/plan.js";
import { h } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const KINDS = { repair: "repaired", all: "all like it", keep: "kept", rule: "rule" };

/** @param {{ review: ReviewRun, progress: Progress }} props */
export function Answers({ review, progress }) {
  const { answers, isBusy, end } = progress;
  const last = answers[0];
  const offered = useRows(
    last && (last.kind === "repair" || last.kind === "all")
      ? sql`SELECT statement FROM suggest_rules(${last.actionId})`
      : null,
    { statement: as.text },
  ).value;
  const isFree = useSeen(progress.turn) && !isBusy;
  const tools = [
    { key: "u", text: "Undo", isPossible: isFree && Boolean(last), run: () => review.undo() },
    { key: "q", text: "Finish", isPossible: isFree, run: () => review.finish() },
  ].slice(0, end ? 1 : 2);
  return panel(
    { title: "Answers", tools: div({ class: "row commands" }, h(Commands, { commands: tools })) },
    last &&
      Boolean(offered?.length) &&
      div(
        { class: "clean-offer commands" },
        div(
          { class: "clean-rule grow" },
          p({ class: "muted" }, "A rule would do the same for future rows:"),
          pre({ tabIndex: 0 }, offered?.map((rule) => rule.statement).join("\n")),
        ),
        h(Commands, {
          commands: [
            {
              key: "m",
              text: "Make the rule",
              isPossible: isFree,
              run: () => review.makeRule(last),
            },
          ],
        }),
      ),
    answers.length === 0
      ? p({ class: "padded muted" }, "Each answer is stored at once. Skipping a cell costs none.")
      : list(answers, (answer) => answer.actionId, [
          {
            title: "Answer",
            kind: "fit",
            show: ({ kind }) => badge(KINDS[kind], kind === "keep" ? undefined : "good"),
          },
          { title: "Column", show: ({ question }) => question.column_name },
          {
            title: "Value",
            show: ({ question, kind, value: given }) =>
              span(
                { class: "clean-wrap" },
                kind === "keep" ? value(given) : change(question.current_value, given),
              ),
          },
          { title: "Cells", kind: "number", show: ({ cells }) => number(cells) },
        ]),
  );
}

/** @param {{ progress: Progress, onward: { text: string, run: () => void } | null }} props */
export function Summary({ progress: { answers, skipped, end }, onward }) {
  const card = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => card.current?.focus({ preventScroll: true }), []);
  /** @param {...Answer["kind"]} kinds */
  const cells = (...kinds) =>
    answers.reduce((sum, answer) => sum + (kinds.includes(answer.kind) ? answer.cells : 0), 0);
  const rules = answers.filter((answer) => answer.kind === "rule").length;
  return section(
    { ref: card, class: "panel", tabIndex: -1, "aria-label": "Summary" },
    div(
      { class: "empty" },
      h2({ class: "clean-title" }, end),
      (answers.length > 0 || skipped.size > 0) &&
        p(
          {},
          `Repaired ${count(cells("repair", "all"), "cell")}, kept ${number(cells("keep"))}, skipped ${number(skipped.size)}.`,
          rules > 0 && ` Made rules of ${count(rules, "answer")}.`,
        ),
      onward && button({ type: "button", class: "primary", onClick: onward.run }, onward.text),
    ),
  );
}

/** @param {{ query: Sql, budget: number }} props */
export function PlanList({ query, budget }) {
  const plan = useRows(planQuery(query, budget), STEP);
  return [
    warned(plan.warnings),
    whenLoaded(plan, (steps) =>
      steps.length === 0
        ? empty("Nothing to review", "No suspect cell is left to ask about.")
        : panel(
            { title: `The ${count(steps.length, "cell")} to check first` },
            list(steps, (step) => step.cell_id, [
              { title: "Column", show: (step) => step.column_name },
              {
                title: "Value",
                show: ({ current_value: seen, suggestion, confidence }) =>
                  confidence === null ? oldValue(seen) : change(seen, suggestion),
              },
              { title: "Reason", show: (step) => span({ class: "clean-wrap" }, step.reason) },
              {
                title: "Confidence",
                kind: "fit",
                show: ({ confidence }) => confidence !== null && meter(confidence),
              },
            ]),
          ),
    ),
  ];
}
