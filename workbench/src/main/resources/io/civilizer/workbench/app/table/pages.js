/** The pages of a selection's rows around those in view. */
/** @import { Cell, Column } from "app/base/facts.js" */
/** @import { Selection } from "app/table/rows.js" */
import { revision } from "app/base/data.js";
import { Failure } from "app/base/server.js";
import { Shared } from "app/base/shared.js";
import { loadPage } from "app/table/rows.js";

/** @typedef {{ cells: Cell[], key: string | null }} TableRow */

export const PAGE_SIZE = 200;
const ROWS_AHEAD = 50;
const PAGES_KEPT = 20;
/** While the scroll bar is dragged, pages go by faster than this. */
const SETTLING_MILLIS = 80;

export class Pages {
  /** Tells of each change. */
  changes = new Shared(0);
  /** @type {Column[] | undefined} */
  columns;
  /** @type {string[]} */
  warnings = [];
  /** @type {Failure | undefined} */
  error;
  /** How many rows there are at least. */
  extent = 0;
  /** Whether `extent` is the number of all rows. */
  isComplete = false;
  /** @type {Map<number, { rows: TableRow[], isStale: boolean }>} */
  #pages = new Map();
  /** @type {Map<number, AbortController>} */
  #loading = new Map();
  /** @type {number[]} */
  #wanted = [];
  #timer = 0;
  #lastMove = 0;

  /** @param {Selection} selection */
  constructor(selection) {
    this.selection = selection;
  }

  /**
   * Starts to load, and gives the function that ends it.
   * @param {number} row
   */
  open(row) {
    const stop = revision.listen(() => this.reload());
    this.#wanted = [Math.floor(row / PAGE_SIZE)];
    this.#load();
    return () => {
      stop();
      this.#wanted = [];
      this.#cancelAllBut([]);
    };
  }

  /** @param {number} row */
  at(row) {
    return this.#pages.get(Math.floor(row / PAGE_SIZE))?.rows[row % PAGE_SIZE];
  }

  /**
   * The keys of the pages in view, or near it.
   * @returns {string[]}
   */
  keys() {
    const rows = this.#wanted.flatMap((page) => this.#pages.get(page)?.rows ?? []);
    return rows.flatMap((row) => row.key ?? []);
  }

  /**
   * @param {number} first
   * @param {number} end
   */
  show(first, end) {
    const from = Math.floor(Math.max(0, first - ROWS_AHEAD) / PAGE_SIZE);
    const to = Math.floor((end + ROWS_AHEAD) / PAGE_SIZE);
    const wanted = Array.from({ length: to - from + 1 }, (_, at) => from + at);
    if (`${wanted}` !== `${this.#wanted}`) {
      const isRushing = performance.now() - this.#lastMove < SETTLING_MILLIS;
      this.#lastMove = performance.now();
      this.#wanted = wanted;
      this.#cancelAllBut(wanted);
      this.#timer = setTimeout(() => this.#load(), isRushing ? SETTLING_MILLIS : 0);
    }
  }

  /** The rows in view stay until their successors are there. */
  reload() {
    this.#cancelAllBut([]);
    for (const [number, page] of this.#pages) {
      page.isStale = true;
      if (!this.#wanted.includes(number)) {
        this.#pages.delete(number);
      }
    }
    this.#load();
  }

  /**
   * Shows a value that the server has just taken.
   * @param {string} key
   * @param {string} column
   * @param {Cell} value
   */
  put(key, column, value) {
    const at = this.columns?.findIndex(({ name }) => name === column) ?? -1;
    for (const row of [...this.#pages.values()].flatMap((page) => page.rows)) {
      if (row.key === key && at >= 0) {
        row.cells = row.cells.with(at, value);
      }
    }
    this.#tell();
  }

  /** @param {number[]} kept */
  #cancelAllBut(kept) {
    clearTimeout(this.#timer);
    for (const [number, loading] of this.#loading) {
      if (!kept.includes(number)) {
        loading.abort();
        this.#loading.delete(number);
      }
    }
  }

  #load() {
    this.error = undefined;
    for (const number of this.#wanted) {
      if (this.#pages.get(number)?.isStale !== false && !this.#loading.has(number)) {
        this.#fetch(number);
      }
    }
    this.#tell();
  }

  /** @param {number} number */
  async #fetch(number) {
    const loading = new AbortController();
    const offset = number * PAGE_SIZE;
    this.#loading.set(number, loading);
    try {
      const page = await loadPage(this.selection, offset, PAGE_SIZE, loading.signal);
      loading.signal.throwIfAborted();
      const rows = page.rows.map((cells, at) => ({ cells, key: page.keys[at] ?? null }));
      this.#pages.set(number, { rows, isStale: false });
      this.columns = page.columns;
      this.warnings = page.warnings;
      if (number === 0) {
        this.isComplete = rows.length < PAGE_SIZE;
      }
      if (rows.length > 0 || number === 0) {
        const end = offset + rows.length;
        this.extent = rows.length < PAGE_SIZE ? end : Math.max(this.extent, end);
      }
    } catch (thrown) {
      if (loading.signal.aborted) {
        return;
      }
      this.error = Failure.of(thrown);
    }
    this.#loading.delete(number);
    for (const other of this.#pages.keys()) {
      if (Math.abs(other - number) > PAGES_KEPT / 2) {
        this.#pages.delete(other);
      }
    }
    this.#tell();
  }

  #tell() {
    this.changes.set(this.changes.value + 1);
  }
}
