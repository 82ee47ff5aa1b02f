/** The joins that lead from one table along foreign keys, and their SQL. */
/** @import { Table } from "app/base/sql.js" */
import { idOf, name, Sql, sql } from "app/base/sql.js";

/**
 * @typedef {{ table: Table, columns: string[] }} End
 * @typedef {{ from: End, to: End, condition: string, isReversed?: boolean }} Step a foreign key with
 *   its `join_condition`, in either direction
 * @typedef {{ last: Step, before?: Route, length: number }} Route
 */

/**
 * Each of the table's own foreign keys, from it or to it, and then the shortest route to each
 * table further away. Of two that are as short, the one over the earlier keys wins.
 * @param {Table} start
 * @param {Step[]} keys
 */
export function routesFrom(start, keys) {
  /** @type {Map<string, Step[]>} */
  const steps = new Map();
  for (const step of keys.flatMap((key) => [
    key,
    { ...key, from: key.to, to: key.from, isReversed: true },
  ])) {
    const id = idOf(step.from.table);
    steps.set(id, steps.get(id) ?? []);
    steps.get(id)?.push(step);
  }
  /** @type {Route[]} */
  const routes = (steps.get(idOf(start)) ?? []).map((last) => ({ last, length: 1 }));
  const reached = new Set(
    [start, ...routes.map(({ last }) => last.to.table)].map((table) => idOf(table)),
  );
  // The loop goes on to the routes that it adds.
  for (const before of routes) {
    for (const last of steps.get(idOf(before.last.to.table)) ?? []) {
      if (!reached.has(idOf(last.to.table))) {
        reached.add(idOf(last.to.table));
        routes.push({ last, before, length: before.length + 1 });
      }
    }
  }
  return routes;
}

/**
 * @param {Route} route
 * @returns {Sql}
 */
export function joinOf({ last: { from, to, condition, isReversed }, before, length }) {
  const [left, right] = [`t${length}`, `t${length + 1}`];
  const head = before
    ? joinOf(before)
    : sql`SELECT *
      FROM ${new Sql(idOf(from.table))} ${name(left)}`;
  // A name in quotes may hold anything, and stays as it is.
  const renamed = condition.replace(/"[^"]*"|(?<![^ (])([ab])\./g, (found, alias) =>
    alias ? `${(alias === "a") === Boolean(isReversed) ? right : left}.` : found,
  );
  return sql`${head}
    JOIN ${new Sql(idOf(to.table))} ${name(right)} ON ${new Sql(renamed)}`;
}
