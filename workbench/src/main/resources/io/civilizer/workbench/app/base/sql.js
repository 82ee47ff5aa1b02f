/** Builds statements that a person can copy and run. No value becomes SQL but as a constant. */
import { facts } from "app/base/facts.js";

/** @typedef {{ schema: string, table: string }} Table */
/** @typedef {Sql | string | number | boolean | null} Operand */

const KEYWORDS = new Set(facts.keywords);

/** A statement, or a part of one. Construct one only from SQL that the user or the server wrote. */
export class Sql {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/**
 * A template in which each value becomes a constant, and each {@link Sql} stays as it is.
 * @param {TemplateStringsArray} parts
 * @param {...Operand} operands
 */
export function sql(parts, ...operands) {
  const plain = parts.map((part) => part.replace(/\n\s+/g, "\n"));
  return new Sql(String.raw({ raw: plain }, ...operands.map(written)));
}

/** @param {Operand} operand */
function written(operand) {
  if (operand instanceof Sql) {
    return operand.text;
  }
  return typeof operand === "string"
    ? `'${operand.replaceAll("'", "''")}'`
    : String(operand).toUpperCase();
}

/**
 * A name such as `crm."Order Items"`, in quotes only where it needs them.
 * @param {...string} parts
 */
export function name(...parts) {
  const quoted = parts.map((part) =>
    /^[a-z_][a-z0-9_]*$/.test(part) && !KEYWORDS.has(part.toUpperCase())
      ? part
      : `"${part.replaceAll('"', '""')}"`,
  );
  return new Sql(quoted.join("."));
}

/**
 * The text that names a table or its column to a function, as in `errors('crm.customers')`.
 * @param {Table} table
 * @param {...string} column
 */
export function idOf(table, ...column) {
  return name(table.schema, table.table, ...column).text;
}

/**
 * @param {Operand[]} operands
 * @param {string} separator
 */
export function joined(operands, separator = ", ") {
  return new Sql(operands.map(written).join(separator));
}

/**
 * The names in a list of columns as `linkage` writes it, such as `key_columns`.
 * @param {string} list
 */
export function namesIn(list) {
  return [...list.matchAll(/(?:"((?:[^"]|"")*)"|([^,]+))(?:, |$)/g)].map(
    ([, quoted, plain]) => plain ?? (quoted ?? "").replaceAll('""', '"'),
  );
}

/**
 * The table that a row of `linkage`, or of one of our functions, names.
 * @param {{ schema_name: string, table_name: string }} row
 * @returns {Table}
 */
export function tableOf(row) {
  return { schema: row.schema_name, table: row.table_name };
}
