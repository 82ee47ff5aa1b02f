/**
 * Which cells in view are suspect or repaired. The first answer may take minutes, so there is one
 * request at a time, which neither scrolling nor an action cancels.
 */
/** @import { Table } from "app/base/sql.js" */
/** @import { Mark } from "app/table/rows.js" */
import { revision } from "app/base/data.js";
import { Failure } from "app/base/server.js";
import { Shared } from "app/base/shared.js";
import { loadMarks } from "app/table/rows.js";

/** @typedef {Pick<Mark, "kind" | "column" | "oldValue" | "madeBy"> & Partial<Mark>} CellMark */

const ROWS_KEPT = 20_000;

export class Marks {
  /** Tells of each change. */
  changes = new Shared(0);
  isLoading = false;
  /** @type {Failure | undefined} */
  error;
  /** @type {Map<string, { revision: number, marks: CellMark[] }>} */
  #rows = new Map();
  /** @type {string[]} */
  #wanted = [];
  #life = new AbortController();

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
  }

  /** Gives the function that ends its loading. */
  open() {
    const stop = revision.listen(() => this.retry());
    return () => {
      stop();
      this.#life.abort();
    };
  }

  /**
   * @param {string | null | undefined} key
   * @param {string | undefined} column
   */
  at(key, column) {
    return this.#rows.get(key ?? "")?.marks.find((mark) => mark.column === column);
  }

  /** @param {string[]} keys */
  show(keys) {
    this.#wanted = keys;
    this.#load();
  }

  retry() {
    this.error = undefined;
    this.#load();
  }

  /**
   * Shows what an action has done to a cell, until the server tells it.
   * @param {string} key
   * @param {string} column
   * @param {CellMark | null} mark
   */
  put(key, column, mark) {
    const others = this.#rows.get(key)?.marks.filter((old) => old.column !== column) ?? [];
    this.#rows.set(key, { revision: -1, marks: mark ? [...others, mark] : others });
    this.#tell();
  }

  async #load() {
    const asked = revision.value;
    const keys = this.#wanted.filter((key) => this.#rows.get(key)?.revision !== asked);
    if (this.isLoading || this.error || keys.length === 0) {
      return;
    }
    this.isLoading = true;
    this.#tell();
    try {
      const marks = await loadMarks(this.table, keys, this.#life.signal);
      if (this.#rows.size > ROWS_KEPT) {
        this.#rows.clear();
      }
      // An answer from before an action would bring back the marks that it has removed.
      for (const key of asked === revision.value ? keys : []) {
        this.#rows.set(key, { revision: asked, marks: marks.filter((mark) => mark.key === key) });
      }
    } catch (thrown) {
      this.error = Failure.of(thrown);
    }
    this.isLoading = false;
    this.#tell();
    this.#load();
  }

  #tell() {
    this.changes.set(this.changes.value + 1);
  }
}
