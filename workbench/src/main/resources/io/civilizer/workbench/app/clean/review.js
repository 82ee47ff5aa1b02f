/** A review of the cells that matter most to a table or a query, within a budget of answers. */
/** @import { Sql } from "app/base/sql.js" */
import { as, useRows, useShownQuery } from "app/base/data.js";
import { number, percent } from "app/base/format.js";
import { div, input, label, span, strong, tag } from "app/base/html.js";
import { go, hrefWith, useRoute, wholeNumber } from "app/base/route.js";
import { mayAct } from "app/base/server.js";
import { useShared } from "app/base/shared.js";
import { failed, loading, warned } from "app/base/states.js";
import { badge, SqlText } from "app/base/widgets.js";
import { Answers, PlanList, Summary } from "app/clean/answers.js";
import { cleanlinessQuery, planQuery } from "app/clean/plan.js";
import { QuestionView } from "app/clean/question.js";
import { answersUsed, ReviewRun } from "app/clean/run.js";
import { Fragment, h } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const USUAL_BUDGET = 20;
const MOST_BUDGET = 1000;

/** @param {{ query: Sql, isTable: boolean }} props give it a key of the query */
export function ReviewView({ query, isTable }) {
  const budget = wholeNumber(useRoute().choices.get("budget"), MOST_BUDGET) ?? USUAL_BUDGET;
  return div(
    { class: "page clean-review" },
    !isTable && h(SqlText, { statement: query }),
    h(mayAct() ? Review : PlanList, { query, budget }),
  );
}

/** @param {number} budget */
function setBudget(budget) {
  go(hrefWith({ budget: String(budget) }), { replace: true });
}

/** @param {{ query: Sql, budget: number }} props */
function Review({ query, budget }) {
  const [review] = useState(() => new ReviewRun(query));
  const progress = useShared(review);
  const { queue, turn, isBusy, end, failure, refusal } = progress;
  useLayoutEffect(() => () => review.leave(), []);
  useLayoutEffect(() => void review.resume(budget), [budget]);
  useShownQuery(
    planQuery(query, Math.max(0, budget - answersUsed(progress)) + progress.skipped.size),
  );
  const now = useRows(cleanlinessQuery(query), { cleanliness: as.numberOrNull });
  // A question stays in its place while its answer is stored and the next one is found.
  const asked = useRef(queue[0]);
  if (!isBusy) {
    asked.current = queue[0];
  }
  const used = answersUsed(progress);
  const more = Math.min(MOST_BUDGET, used + USUAL_BUDGET);
  return h(
    Fragment,
    null,
    div(
      { class: "clean-progress" },
      h(Spending, { used, budget }),
      progress.start !== undefined &&
        gain(progress.start, now.value && (now.value[0]?.cleanliness ?? 1), now.isLoading),
    ),
    warned(progress.warnings),
    refusal && failed(refusal),
    div(
      { class: "clean-desk" },
      failure
        ? failed(failure, () => review.resume(budget))
        : end
          ? h(Summary, {
              progress,
              onward:
                used >= budget
                  ? more > used
                    ? { text: `Review ${more - used} more`, run: () => setBudget(more) }
                    : null
                  : queue.length > 0
                    ? { text: "Go on", run: () => review.resume(budget) }
                    : null,
            })
          : asked.current
            ? h(QuestionView, { key: turn, question: asked.current, review, isBusy })
            : loading("Finding the cells that matter most"),
      turn > 0 && (used > 0 || !end) && h(Answers, { review, progress }),
    ),
  );
}

/** @param {{ used: number, budget: number }} props */
function Spending({ used, budget }) {
  const [typed, setTyped] = useState(/** @type {string | null} */ (null));
  return div(
    { class: "row" },
    tag("progress")({ max: budget, value: used, "aria-label": "Answers used" }),
    label(
      {},
      span({}, strong({}, number(used)), " of"),
      input({
        type: "number",
        min: 1,
        max: MOST_BUDGET,
        value: typed ?? budget,
        "aria-label": "Budget",
        onInput: (event) => setTyped(event.currentTarget.value),
        onChange: (event) => {
          setBudget(wholeNumber(event.currentTarget.value, MOST_BUDGET) ?? budget);
          setTyped(null);
        },
      }),
      "answers",
    ),
  );
}

/**
 * @param {number} start
 * @param {number | undefined} now
 * @param {boolean} isMeasuring
 */
function gain(start, now = start, isMeasuring = false) {
  // One cell of a large table moves only the decimals.
  const points = (100 * (now - start)).toLocaleString("en", {
    maximumSignificantDigits: 2,
    signDisplay: "always",
  });
  return div(
    { class: "row", role: "status", "aria-label": "Cleanliness", "aria-busy": isMeasuring },
    span({ class: "muted" }, "Cleanliness"),
    strong({}, percent(now)),
    now !== start && [
      span({ class: "muted" }, `from ${percent(start)}`),
      badge(`${points} points`, now > start ? "good" : "warning"),
    ],
  );
}
