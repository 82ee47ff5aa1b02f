/** Sends what the user decides about cells, and keeps what the server has not taken. */
/** @import { Cell, Column } from "app/base/facts.js" */
/** @import { Table } from "app/base/sql.js" */
/** @import { Marks } from "app/table/marks.js" */
import { act, perform, tell, tellChange } from "app/base/actions.js";
import { Failure, visitor } from "app/base/server.js";
import { approveStatement, repairStatement } from "app/table/rows.js";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/**
 * @typedef {{ key: string, column: Column, seen: Cell }} Target a cell, with the value that was shown
 * @typedef {Target & { value: Cell }} Edit
 * @typedef {Edit & { failure: Failure }} Refusal
 */

/**
 * @param {Table} table
 * @param {Marks} marks
 * @param {(edit: Edit) => void} show puts a value into the grid
 */
export function useRepairs(table, marks, show) {
  const [sent, setSent] = useState(/** @type {Edit[]} */ ([]));
  const [refusals, setRefusals] = useState(/** @type {Refusal[]} */ ([]));
  const view = useRef(/** @type {typeof show | null} */ (show));
  view.current = show;
  useLayoutEffect(
    () => () => {
      view.current = null;
    },
    [],
  );

  /**
   * Fails with the server's reason.
   * @param {Edit} edit
   */
  const send = async ({ key, column, seen, value: typed }) => {
    // Only a text can be empty.
    const value = typed === "" && column.type !== "VARCHAR" ? null : typed;
    const change = await perform(repairStatement(table, key, column.name, seen, value));
    view.current?.({ key, column, seen, value });
    const madeBy = visitor.value?.name ?? "";
    marks.put(key, column.name, { kind: "repaired", column: column.name, oldValue: seen, madeBy });
    tellChange(change, `Repaired ${column.name}.`);
  };

  return {
    send,
    /** The first edit that was not taken, until it is settled. */
    refusal: refusals[0],
    /** @param {Refusal} refusal */
    settle: (refusal) => setRefusals((old) => old.filter((other) => other !== refusal)),
    /**
     * The edit of that cell which is on its way.
     * @param {string | null | undefined} key
     * @param {string | undefined} column
     */
    sending: (key, column) => sent.find((edit) => edit.key === key && edit.column.name === column),
    /** @param {Edit} edit */
    repair: async (edit) => {
      setSent((old) => [...old, edit]);
      try {
        await send(edit);
      } catch (thrown) {
        const failure = Failure.of(thrown);
        setRefusals((old) => [...old, { ...edit, failure }]);
        if (!view.current) {
          const text = `${failure.message}\nNot saved in ${edit.column.name}: ${edit.value ?? "NULL"}`;
          tell({ tone: "bad", text });
        }
      }
      setSent((old) => old.filter((other) => other !== edit));
    },
    /** @param {Target} target */
    keep: async ({ key, column, seen }) => {
      const statement = approveStatement(table, key, column.name, seen);
      if (await act(statement, () => `Kept the value of ${column.name}.`)) {
        marks.put(key, column.name, null);
      }
    },
  };
}
