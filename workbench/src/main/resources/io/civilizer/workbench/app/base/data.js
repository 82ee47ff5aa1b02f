/** Loads what a component shows, again after each action, and cancels it when the component goes. */
/** @import { Cell, Result } from "app/base/facts.js" */
/** @import { Table } from "app/base/sql.js" */
import { facts } from "app/base/facts.js";
import { Flights } from "app/base/flights.js";
import { call, Failure } from "app/base/server.js";
import { Shared, useShared } from "app/base/shared.js";
import { Sql } from "app/base/sql.js";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";

/**
 * While it loads again, it keeps its last value.
 * @template T
 * @typedef {{ value?: T, error?: Failure, isLoading: boolean, retry: () => void }} Loaded
 */
/** @typedef {Record<string, (cell: Cell) => unknown>} Shape */
/**
 * @template {Shape} S
 * @typedef {{ [Column in keyof S]: ReturnType<S[Column]> }} Row
 */

/** The server gives no more in one result. */
export const MOST_ROWS = 100_000;

/** Counts the changes of the workspace that this page knows of. */
export const revision = new Shared(0);

/** The queries behind what is on the screen. */
export const shownQueries = new Shared(/** @type {Sql[]} */ ([]));

/** @type {Flights<Result>} */
const running = new Flights();

/** How a {@link Shape} reads a column. */
export const as = {
  /** @param {Cell} cell */
  cell: (cell) => cell,
  /** @param {Cell} cell */
  text: (cell) => cell ?? "",
  /** @param {Cell} cell */
  number: (cell) => Number(cell),
  /** @param {Cell} cell */
  numberOrNull: (cell) => (cell === null ? null : Number(cell)),
  /** @param {Cell} cell */
  flag: (cell) => cell === "true",
};

/** A query whose rows the report holds too: as one of its parts, or as a table's rows in it. */
export class ReportedSql extends Sql {
  /**
   * @param {Sql} query
   * @param {string} part
   * @param {Table} [table]
   */
  constructor(query, part, table) {
    super(query.text);
    this.part = part;
    this.table = table;
  }
}

/**
 * @param {Sql} query
 * @param {{ signal?: AbortSignal, limit?: number }} options
 * @returns {Promise<Result>}
 */
export async function run(query, { signal, limit } = {}) {
  if (!facts.report) {
    return running.join(
      `${revision.value} ${limit} ${query.text}`,
      (shared) => call("query", { sql: query.text, limit }, { signal: shared }),
      signal,
    );
  }
  const part = query instanceof ReportedSql && facts.report.parts[query.part];
  if (!part) {
    throw new Failure({ message: "The report lacks this. Run `civilizer ui`.", state: "0A000" });
  }
  const remarks = facts.report.remarks.filter(
    (said) =>
      said.part === query.part &&
      said.schema === query.table?.schema &&
      said.table === query.table.table,
  );
  const failure = remarks.find((said) => said.isFailure);
  if (failure) {
    throw new Failure({ message: failure.message, state: "XX000" });
  }
  const [schema = 0, table = 0] = positions(part, ["schema_name", "table_name"]);
  const rows = part.rows.filter(
    (row) =>
      !query.table || (row[schema] === query.table.schema && row[table] === query.table.table),
  );
  return {
    columns: part.columns,
    warnings: remarks.map((said) => said.message),
    rows: rows.slice(0, limit),
    isCut: rows.length > (limit ?? rows.length),
  };
}

/**
 * @param {Pick<Result, "columns">} result
 * @param {string[]} names
 */
function positions(result, names) {
  return names.map((name) => result.columns.findIndex((column) => column.name === name));
}

/**
 * @template {Shape} S
 * @param {Result} result
 * @param {S} shape
 * @returns {Row<S>[]}
 */
export function rowsOf(result, shape) {
  const names = Object.keys(shape);
  const places = positions(result, names);
  if (places.includes(-1)) {
    throw new Error(`The result has no column ${names[places.indexOf(-1)]}.`);
  }
  return result.rows.map(
    (row) =>
      /** @type {Row<S>} */ (
        Object.fromEntries(
          Object.entries(shape).map(([name, read], at) => [
            name,
            read(row[places[at] ?? 0] ?? null),
          ]),
        )
      ),
  );
}

/**
 * @template T
 * @param {string | null} key names what is loaded; with null, nothing is
 * @param {(signal: AbortSignal) => Promise<T>} load
 * @param {{ keep?: boolean }} options `keep` shows the last key's value until this one's is there
 * @returns {Loaded<T>}
 */
export function useLoaded(key, load, { keep = false } = {}) {
  const [attempt, setAttempt] = useState(0);
  const round = `${useShared(revision)} ${attempt}`;
  const [last, setLast] = useState(
    /** @type {{ key?: string, round?: string, value?: T, error?: Failure }} */ ({}),
  );
  useLayoutEffect(() => {
    const loading = new AbortController();
    if (key !== null) {
      load(loading.signal)
        .then(
          (value) => ({ value }),
          (thrown) => ({ error: Failure.of(thrown) }),
        )
        .then((outcome) => loading.signal.aborted || setLast({ key, round, ...outcome }));
    }
    return () => loading.abort();
  }, [key, round]);
  const isCurrent = last.key === key && last.round === round;
  return {
    value: last.key === key || (keep && key !== null) ? last.value : undefined,
    error: isCurrent ? last.error : undefined,
    isLoading: key !== null && !isCurrent,
    retry: () => setAttempt(attempt + 1),
  };
}

/**
 * Lists a query under "Show SQL" while the component is there.
 * @param {Sql | null} query
 */
export function useShownQuery(query) {
  const text = query?.text;
  useEffect(() => {
    const shown = text === undefined ? [] : [new Sql(text)];
    shownQueries.set([...shownQueries.value, ...shown]);
    return () => shownQueries.set(shownQueries.value.filter((other) => !shown.includes(other)));
  }, [text]);
}

/**
 * @param {Sql | null} query
 * @param {{ limit?: number, keep?: boolean }} options
 */
export function useResult(query, { limit, keep } = {}) {
  useShownQuery(query);
  return useLoaded(
    query && `${limit} ${query.text}`,
    (signal) => run(/** @type {Sql} */ (query), { signal, limit }),
    { keep },
  );
}

/**
 * @template {Shape} S
 * @param {Sql | null} query
 * @param {S} shape the columns to read, the same in each call
 * @param {{ limit?: number, keep?: boolean }} options
 * @returns {Loaded<Row<S>[]> & { isCut: boolean, warnings: string[] }}
 */
export function useRows(query, shape, options = {}) {
  const { value: result, ...state } = useResult(query, options);
  const value = useMemo(() => result && rowsOf(result, shape), [result]);
  return { ...state, value, isCut: result?.isCut ?? false, warnings: result?.warnings ?? [] };
}
