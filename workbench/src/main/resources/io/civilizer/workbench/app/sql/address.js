/**
 * Keeps the editor's text in the address, and its draft and its past queries in the tab's storage.
 * The address names a query only by a key to that storage, so a link runs nothing.
 */
/** @import { Choices } from "app/base/route.js" */
/** @import { Statement } from "app/sql/tokens.js" */
import { go, hrefWith } from "app/base/route.js";

const DRAFT = "civilizer.sql.draft";
const QUERIES = "civilizer.sql.queries";
const MOST_QUERIES = 50;

/** Browsers refuse an address that changes with every key. */
const PAUSE_MILLIS = 300;

/** @returns {(Statement & { key: string })[]} */
function pastQueries() {
  return JSON.parse(sessionStorage.getItem(QUERIES) ?? "[]");
}

/** @param {string | null} key */
export function pastQuery(key) {
  return pastQueries().find((query) => query.key === key);
}

/**
 * Gives the key.
 * @param {Statement} query
 */
export function remember({ text, from }) {
  const key = Date.now().toString(36) + Math.random().toString(36).slice(2, 5);
  const queries = [{ key, text, from }, ...pastQueries()].slice(0, MOST_QUERIES);
  while (queries.length > 0 && !store(QUERIES, JSON.stringify(queries))) {
    queries.pop();
  }
  return key;
}

/**
 * False if the storage is full.
 * @param {string} key
 * @param {string} value
 */
function store(key, value) {
  try {
    sessionStorage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

/** The edits that lead to a run are one step for Back. */
export class TextInAddress {
  /** @type {string | null} */
  #written = null;
  #text = "";
  #isEditing = false;
  #timer = 0;

  /**
   * Gives the text that the editor is to show, now that the address has this one.
   * @param {string | null} text
   */
  read(text) {
    if (text === null || text !== this.#written) {
      this.close();
      this.#text = (text ?? sessionStorage.getItem(DRAFT) ?? "").replace(/\r\n?/g, "\n");
      this.#isEditing = false;
      this.#write({}, true);
      store(DRAFT, this.#text);
    }
    return this.#text;
  }

  /** @param {string} text */
  edited(text) {
    if (text !== this.#text) {
      this.close();
      this.#text = text;
      this.#timer = setTimeout(() => this.flush(), PAUSE_MILLIS);
      store(DRAFT, text);
    }
  }

  flush() {
    if (this.#text !== this.#written) {
      this.#write({}, this.#isEditing);
      this.#isEditing = true;
    }
  }

  /**
   * @param {Choices} changes
   * @param {boolean} isRepeat whether Back should skip the present address in any case
   */
  ran(changes, isRepeat) {
    this.#write(changes, this.#isEditing || (isRepeat && this.#text === this.#written));
    this.#isEditing = false;
  }

  close() {
    clearTimeout(this.#timer);
  }

  /**
   * @param {Choices} changes
   * @param {boolean} replace
   */
  #write(changes, replace) {
    // The editor loses the focus also when another screen takes its place.
    if (/^#\/sql\b/.test(location.hash)) {
      this.#written = this.#text;
      go(hrefWith({ ...changes, text: this.#text }), { replace });
    }
  }
}
