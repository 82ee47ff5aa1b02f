/** The names that the editor completes. Each list is asked for once, when it is first needed. */
/** @import { Row, Shape } from "app/base/data.js" */
/** @import { Sql, Table } from "app/base/sql.js" */

import { as, rowsOf, run } from "app/base/data.js";
import { ENDS, FOREIGN_KEYS } from "app/base/linkage.js";
import { name, sql } from "app/base/sql.js";

/** A list that cannot be had is empty. Running the statement tells why. */
export class Names {
  /** @type {Map<string, Promise<import("app/base/facts.js").Result | null>>} */
  #results = new Map();
  #closing = new AbortController();

  tables() {
    return this.#rows(
      sql`SELECT table_schema AS "schema", table_name AS "table" FROM information_schema.tables`,
      { schema: as.text, table: as.text },
    );
  }

  routines() {
    return this.#rows(sql`SELECT * FROM information_schema.routines`, {
      routine_name: as.text,
      routine_type: as.text,
      signature: as.text,
      summary: as.text,
      example: as.text,
    });
  }

  references() {
    return this.#rows(FOREIGN_KEYS, ENDS);
  }

  /** Those of all indexed tables. */
  allColumns() {
    return this.#rows(sql`SELECT DISTINCT column_name AS name FROM linkage.columns`, {
      name: as.text,
    });
  }

  /** @param {Table} table */
  async columns({ schema, table }) {
    return (await this.#result(sql`SELECT * FROM ${name(schema, table)} LIMIT 0`))?.columns ?? [];
  }

  close() {
    this.#closing.abort();
  }

  /**
   * @template {Shape} S
   * @param {Sql} query
   * @param {S} shape
   * @returns {Promise<Row<S>[]>}
   */
  async #rows(query, shape) {
    const result = await this.#result(query);
    return result ? rowsOf(result, shape) : [];
  }

  /** @param {Sql} query */
  #result(query) {
    const result =
      this.#results.get(query.text) ??
      run(query, { signal: this.#closing.signal }).catch(() => null);
    this.#results.set(query.text, result);
    return result;
  }
}
