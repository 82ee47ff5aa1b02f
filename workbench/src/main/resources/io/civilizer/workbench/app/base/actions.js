/** Runs what changes the workspace, and tells how it went. Leaving a screen stops no action. */
/** @import { CallOptions } from "app/base/server.js" */
/** @import { Sql } from "app/base/sql.js" */

import { revision } from "app/base/data.js";
import { call, Failure } from "app/base/server.js";
import { Shared } from "app/base/shared.js";
import { sql } from "app/base/sql.js";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/**
 * @typedef {{ changed: number, warnings: string[], notices: string[], actionId?: number }} Change
 * @typedef {{ tone: "good" | "warning" | "bad", text: string, actionId?: number }} Notice
 */

export const notices = new Shared(/** @type {Notice[]} */ ([]));

/** The actions that this page has run, the latest first. */
export const pastActions = new Shared(/** @type {Sql[]} */ ([]));

/**
 * Good news gives way to the next notice. A failure stays until it is dismissed.
 * @param {Notice} notice
 */
export function tell(notice) {
  const kept = notices.value.filter((old) => old.tone !== "good" && old.text !== notice.text);
  notices.set([...kept.slice(-3), notice]);
}

/** Has every screen load its data again. */
export function refresh() {
  revision.set(revision.value + 1);
}

/**
 * Runs an action, for a caller that shows its failure itself.
 * @param {Sql} action
 * @param {CallOptions} options
 */
export async function perform(action, options = {}) {
  try {
    /** @type {Change} */
    const change = await call("statement", { sql: action.text }, options);
    pastActions.set([action, ...pastActions.value.slice(0, 19)]);
    return change;
  } finally {
    // A failure often means that the screen is out of date.
    refresh();
  }
}

/** @param {string[]} warnings */
export function tellWarnings(warnings) {
  for (const text of warnings) {
    tell({ tone: "warning", text });
  }
}

/**
 * Tells that an action has succeeded, with its warnings.
 * @param {Change} change
 * @param {string} text
 */
export function tellChange(change, text) {
  tellWarnings(change.warnings);
  tell({ tone: "good", text, actionId: change.actionId });
}

/**
 * Runs an action and tells the user. Gives null if it has failed.
 * @param {Sql} action
 * @param {(changed: number) => string} wording such as "Repaired 3 cells."
 */
export async function act(action, wording) {
  try {
    const change = await perform(action);
    tellChange(change, wording(change.changed));
    return change;
  } catch (thrown) {
    tell({ tone: "bad", text: Failure.of(thrown).message });
    return null;
  }
}

/** @param {number} actionId */
export function undo(actionId) {
  return act(sql`CALL undo(${actionId})`, () => "Undone.");
}

/**
 * For a form that shows its action's failure itself. It runs one action at a time, and a failure
 * that comes after the form has gone becomes a notice.
 */
export function useSubmission() {
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState(/** @type {Failure | null} */ (null));
  const isGone = useRef(false);
  useLayoutEffect(
    () => () => {
      isGone.current = true;
    },
    [],
  );

  /**
   * Whether it has succeeded, and the form is still there.
   * @param {Sql} action
   * @param {(changed: number) => string} wording
   */
  const submit = async (action, wording) => {
    if (isBusy) {
      return false;
    }
    setBusy(true);
    setFailure(null);
    try {
      const change = await perform(action);
      tellChange(change, wording(change.changed));
      return !isGone.current;
    } catch (thrown) {
      setFailure(Failure.of(thrown));
      if (isGone.current) {
        tell({ tone: "bad", text: Failure.of(thrown).message });
      }
      return false;
    } finally {
      setBusy(false);
    }
  };
  return { submit, isBusy, failure, forgetFailure: () => setFailure(null) };
}
