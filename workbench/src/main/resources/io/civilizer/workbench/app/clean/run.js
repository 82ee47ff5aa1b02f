/** One run of a review. Answers are stored at once, so the next run's plan goes on from them. */
/** @import { Cell } from "app/base/facts.js" */
/** @import { Sql } from "app/base/sql.js" */
/** @import { Question } from "app/clean/plan.js" */
import { perform, tellWarnings } from "app/base/actions.js";
import { rowsOf, run } from "app/base/data.js";
import { Failure } from "app/base/server.js";
import { Shared } from "app/base/shared.js";
import { idOf, sql, tableOf } from "app/base/sql.js";
import { cleanlinessQuery, planQuery, STEP, withRows } from "app/clean/plan.js";

/** Each answer teaches the planner, but planning a large table takes seconds. */
const ANSWERS_PER_PLAN = 3;
const QUESTIONS_AHEAD = 20;
const CHANGED_BY_ANOTHER = "40001";

/**
 * A rule costs no budget.
 * @typedef {{ question: Question, kind: "repair" | "all" | "keep" | "rule", value: Cell, cells: number, actionId: number }} Answer
 */
/**
 * @typedef {object} Progress
 * @property {number} budget
 * @property {Answer[]} answers the latest first
 * @property {Set<string>} skipped ids of cells
 * @property {Question[]} queue its first is being asked
 * @property {number} turn counts the times that a question has been put
 * @property {boolean} isBusy
 * @property {string[]} warnings
 * @property {string} [end] why it is over
 * @property {number} [start] the cleanliness before the first answer
 * @property {string} [refusal] why the last answer was not stored
 * @property {string} [failure] why there is no plan
 */

/** @param {Progress} progress */
export function answersUsed({ answers }) {
  return answers.filter((answer) => answer.kind !== "rule").length;
}

/** @extends {Shared<Progress>} */
export class ReviewRun extends Shared {
  #leaving = new AbortController();
  #answersOnPlan = 0;

  /** @param {Sql} query */
  constructor(query) {
    super({
      budget: 0,
      answers: [],
      skipped: new Set(),
      queue: [],
      turn: 0,
      isBusy: false,
      warnings: [],
    });
    this.query = query;
  }

  leave() {
    this.#leaving.abort();
  }

  /** @param {number} budget */
  resume(budget) {
    this.#update({ budget });
    return this.#work(async () => {});
  }

  finish() {
    if (!this.value.isBusy) {
      this.#update({ end: "You have stopped." });
    }
  }

  skip() {
    return this.#work(async () => {
      const { skipped, queue } = this.value;
      this.#update({
        skipped: new Set([...skipped, ...queue.slice(0, 1).map((question) => question.cell_id)]),
        queue: queue.slice(1),
      });
    });
  }

  /**
   * @param {Question} question
   * @param {"repair" | "all" | "keep"} kind
   * @param {Cell} value
   */
  answer(question, kind, value) {
    const { cell_id: cell, current_value: seen } = question;
    const action = {
      repair: sql`CALL repair(${cell}, ${value}, expected => ${seen})`,
      keep: sql`CALL approve(${cell}, expected => ${seen})`,
      all: sql`CALL repair_all(${idOf(tableOf(question), question.column_name)}, ${seen}, ${value})`,
    }[kind];
    return this.#work(() => this.#store(action, { question, kind, value }));
  }

  /** @param {Answer} answer one for which `suggest_rules` has rules */
  makeRule(answer) {
    const action = sql`CALL accept_rules(${answer.actionId})`;
    return this.#work(() => this.#store(action, { ...answer, kind: "rule" }));
  }

  /** Takes back this run's last answer, and asks its question again. */
  undo() {
    return this.#work(async () => {
      const [last, ...answers] = this.value.answers;
      if (last) {
        tellWarnings((await perform(sql`CALL undo(${last.actionId})`)).warnings);
        this.#update({ answers, queue: last.kind === "rule" ? [] : [last.question] });
      }
    });
  }

  /**
   * @param {Sql} action
   * @param {Omit<Answer, "cells" | "actionId">} answer
   */
  async #store(action, answer) {
    const { changed, actionId, warnings } = await perform(action);
    tellWarnings(warnings);
    const { answers, queue } = this.value;
    const rest = queue.slice(1);
    const isOutdated =
      ++this.#answersOnPlan >= ANSWERS_PER_PLAN ||
      answer.kind === "all" ||
      answer.kind === "rule" ||
      rest.some((next) => next.row_key === answer.question.row_key);
    this.#update({
      answers:
        actionId === undefined ? answers : [{ ...answer, cells: changed, actionId }, ...answers],
      queue: isOutdated ? [] : rest,
    });
  }

  /**
   * Takes one step at a time, and then puts the next question, or the same if the step is refused.
   * @param {() => Promise<void>} step
   */
  async #work(step) {
    if (this.value.isBusy) {
      return;
    }
    this.#update({ isBusy: true, refusal: undefined, failure: undefined });
    try {
      await step();
    } catch (thrown) {
      const { message, state } = Failure.of(thrown);
      if (state !== CHANGED_BY_ANOTHER) {
        this.#update({ isBusy: false, refusal: message });
        return;
      }
      this.#update({ refusal: message, queue: [] });
    }
    const isSpent = () => answersUsed(this.value) >= this.value.budget;
    try {
      if (this.value.queue.length === 0 && !isSpent()) {
        await this.#plan();
      }
    } catch (thrown) {
      this.#update({ failure: Failure.of(thrown).message });
    }
    const isEmpty = this.value.queue.length === 0;
    this.#update({
      isBusy: false,
      turn: this.value.turn + 1,
      end: isSpent()
        ? "The budget is spent."
        : isEmpty
          ? "No suspect cell is left to ask about."
          : undefined,
    });
  }

  async #plan() {
    const signal = this.#leaving.signal;
    const { budget, answers, skipped, start } = this.value;
    if (start === undefined) {
      const { rows } = await run(cleanlinessQuery(this.query), { signal });
      this.#update({ start: Number(rows[0]?.[0] ?? 1) });
    }
    const left = budget - answersUsed(this.value);
    const plan = await run(planQuery(this.query, left + skipped.size), { signal });
    const done = new Set([...skipped, ...answers.map((answer) => answer.question.cell_id)]);
    const steps = rowsOf(plan, STEP).filter((step) => !done.has(step.cell_id));
    this.#answersOnPlan = 0;
    this.#update({
      queue: await withRows(steps.slice(0, QUESTIONS_AHEAD), signal),
      warnings: plan.warnings,
    });
  }

  /** @param {Partial<Progress>} changes */
  #update(changes) {
    this.set({ ...this.value, ...changes });
  }
}
