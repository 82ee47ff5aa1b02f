/** Completes schemas, tables, columns and our routines, also inside an argument's quotes. */
/** @import { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete" */
/** @import { Table } from "app/base/sql.js" */
/** @import { Names } from "app/sql/names.js" */
/** @import { Token } from "app/sql/tokens.js" */
import { code, div, p } from "app/base/html.js";
import { idOf, name } from "app/base/sql.js";
import { tokensOf, wordOf } from "app/sql/tokens.js";
import { render } from "preact";

/** @typedef {Awaited<ReturnType<Names["routines"]>>[number]} Routine */

const KEYWORDS =
  `SELECT,DISTINCT,FROM,WHERE,GROUP BY,HAVING,ORDER BY,DESC,LIMIT,JOIN,LEFT JOIN,ON,AS,\
AND,OR,NOT,IN,IS,NULL,LIKE,BETWEEN,BY,CASE,WHEN,THEN,ELSE,END,WITH,UNION,TABLE,CALL,EXPLAIN,CREATE,\
MATERIALIZED,VIEW,REFRESH,DROP,DESCRIBE,SUMMARIZE`.split(",");

const LEADS = new Set(KEYWORDS.map((words) => words.split(" ").at(-1)));

/** The parameters whose text names no table and no column. */
const FREE_TEXT = /value|keyword|row_|_(id|row)$|^(expected|chosen|keep|look_in|entity|rule)$/;

/** Each costs a call to the server. */
const MOST_TABLES = 12;

/**
 * @param {CompletionContext} context
 * @param {Names} names
 * @returns {Promise<CompletionResult | null>}
 */
export async function complete(context, names) {
  const whole = context.state.doc.toString();
  const all = tokensOf(whole.slice(0, context.pos));
  const before = all.slice(all.findLastIndex((token) => token.text === ";") + 1);
  const last = before.at(-1);
  const isQuoted = last?.kind === "text" && last.isOpen;
  if (last?.isOpen && (last.kind === "comment" || (isQuoted && !last.text.startsWith("'")))) {
    return null;
  }
  const source = isQuoted ? last.text.slice(1) : whole.slice(0, context.pos);
  const tokens = (isQuoted ? tokensOf(source) : before).filter(({ kind }) => kind !== "comment");
  const end = tokens.at(-1);
  const typed = end?.kind === "name" && end.to === source.length ? end.text : "";
  const { path, rest } = qualifierOf(typed ? tokens.slice(0, -1) : tokens);
  const lead = rest.at(-1)?.text.toUpperCase();
  const isInvited = typed || path.length > 0 || (isQuoted && [undefined, ",", "->"].includes(lead));
  if (/^\d/.test(typed) || (!context.explicit && (!isInvited || lead === "AS"))) {
    return null;
  }
  // After a name comes an alias or a keyword, and Enter must not turn an alias into something else.
  const followsName = lead === ")" || (rest.at(-1)?.kind === "name" && !LEADS.has(lead ?? ""));
  if (followsName && path.length === 0 && !context.explicit) {
    const fitting = KEYWORDS.filter(
      (word) => typed.length > 2 && word.startsWith(typed.toUpperCase()),
    );
    return { from: context.pos - typed.length, options: fitting.map((label) => ({ label })) };
  }
  const [tables, routines] = await Promise.all([names.tables(), names.routines()]);
  if (isQuoted && !takesNames(before, routines)) {
    return null;
  }
  const named = tablesIn(statementAround(whole, before[0]?.from ?? context.pos), tables);
  const columnsOf = async (/** @type {Table[]} */ some) =>
    (await Promise.all(some.slice(0, MOST_TABLES).map((table) => names.columns(table))))
      .flat()
      .map((column) => option(column.name, "column", column.type.toLowerCase(), 2));

  /** @type {Completion[]} */
  let options;
  if (isQuoted && lead === "->") {
    options = await columnsOf(await targetsOf(rest, names));
  } else if (path.length > 0) {
    const aliased = named.filter(({ alias }) => path.length === 1 && alias === path[0]);
    options = [
      ...(await columnsOf(
        aliased.length > 0 ? aliased : tables.filter((table) => isAt(table, path)),
      )),
      ...tables
        .filter(({ schema }) => path.length === 1 && schema.toLowerCase() === path[0])
        .map(({ table }) => option(table, "table", "table", 1)),
    ];
  } else if (lead === "CALL") {
    options = routines.filter((one) => one.routine_type === "PROCEDURE").map(routineOption);
  } else {
    const wantsTable = ["FROM", "JOIN", "TABLE"].includes(lead ?? "");
    options = [
      ...tableOptions(tables),
      ...(wantsTable ? [] : await columnsOf(named)),
      ...(wantsTable || (named.length > 0 && !isQuoted) ? [] : await names.allColumns()).map(
        (column) => option(column.name, "column", "column", -1),
      ),
      ...(isQuoted
        ? []
        : routines.filter((one) => one.routine_type === "FUNCTION").map(routineOption)),
      ...(isQuoted || wantsTable
        ? []
        : KEYWORDS.map((label) => ({ label, type: "keyword", boost: 1 }))),
    ];
  }
  // Of the columns that share a name, the first is the likeliest.
  const distinct = new Map(
    options.reverse().map((one) => [`${one.type} ${one.apply ?? one.label}`, one]),
  );
  const hasQuote = typed.startsWith('"');
  return {
    from: context.pos - typed.length,
    options: [...distinct.values()].map((one) => ({
      ...one,
      label: hasQuote ? `"${one.label}"` : one.label,
      apply: String(one.apply ?? one.label).replaceAll("'", isQuoted ? "''" : "'"),
    })),
    validFor: hasQuote ? /^"[^"]*$/ : /^[\p{L}\p{N}_]+$/u,
  };
}

/**
 * @param {string} title
 * @param {string} type
 * @param {string} detail
 * @param {number} boost
 * @returns {Completion}
 */
function option(title, type, detail, boost) {
  return { label: title, apply: name(title).text, type, detail, boost };
}

/**
 * A table is written with its schema, so that the query outlasts a second table of its name.
 * @param {Table[]} tables
 */
function tableOptions(tables) {
  return [
    ...[...new Set(tables.map(({ schema }) => schema))].map((one) =>
      option(one, "schema", "schema", 0),
    ),
    ...tables
      .filter(({ schema }) => schema !== "information_schema")
      .map((table) => ({
        ...option(table.table, "table", table.schema, table.schema === "linkage" ? -2 : 1),
        apply: idOf(table),
      })),
  ];
}

/**
 * @param {Routine} routine
 * @returns {Completion}
 */
function routineOption(routine) {
  return {
    label: routine.routine_name,
    apply: `${routine.routine_name}(`,
    type: "function",
    detail: routine.routine_type.toLowerCase(),
    info: () => {
      const help = document.createElement("div");
      render(
        div(
          { class: "sql-help" },
          code({}, routine.signature),
          p({}, routine.summary),
          code({ class: "muted" }, routine.example),
        ),
        help,
      );
      return help;
    },
  };
}

/**
 * Takes a qualifier such as `crm.customers.` off the end.
 * @param {Token[]} tokens
 */
function qualifierOf(tokens) {
  const path = [];
  let end = tokens.length;
  for (; tokens[end - 1]?.text === "." && tokens[end - 2]?.kind === "name"; end -= 2) {
    path.unshift(wordOf(tokens[end - 2]));
  }
  return { path, rest: tokens.slice(0, end) };
}

/**
 * @param {Table} table
 * @param {string[]} path the table's name, with or without its schema
 */
function isAt({ schema, table }, path) {
  return (
    table.toLowerCase() === path.at(-1) && (path.length < 2 || schema.toLowerCase() === path.at(-2))
  );
}

/**
 * Its tokens, with those inside its texts.
 * @param {string} text
 * @param {number} from
 */
function statementAround(text, from) {
  const tokens = tokensOf(text.slice(from));
  const end = tokens.findIndex((token) => token.text === ";");
  return tokens
    .slice(0, end < 0 ? undefined : end)
    .flatMap((token) => (token.kind === "text" ? tokensOf(token.text.slice(1)) : token));
}

/**
 * The tables that a statement names, each with the word after it.
 * @param {Token[]} tokens
 * @param {Table[]} tables
 */
function tablesIn(tokens, tables) {
  const words = tokens.map(wordOf);
  const said = new Set(words);
  return tables
    .filter(({ table }) => said.has(table.toLowerCase()))
    .flatMap((table) =>
      words.flatMap((word, at) => {
        const isQualified = tokens[at - 1]?.text === ".";
        const isOurs = ["linkage", "information_schema"].includes(table.schema);
        return (isQualified || !isOurs) &&
          isAt(table, isQualified ? [words[at - 2] ?? "", word] : [word])
          ? { ...table, alias: words[at + (words[at + 1] === "as" ? 2 : 1)] }
          : [];
      }),
    );
}

/**
 * Whether the tokens end in an argument of one of our routines that names tables or columns.
 * @param {Token[]} tokens
 * @param {Routine[]} routines
 */
function takesNames(tokens, routines) {
  /** @type {{ routine: string, place: number }[]} */
  const calls = [];
  for (const [at, { text }] of tokens.entries()) {
    const inner = calls.at(-1);
    if (text === "(") {
      calls.push({ routine: wordOf(tokens[at - 1]), place: 0 });
    } else if (text === ")") {
      calls.pop();
    } else if (text === "," && inner) {
      inner.place++;
    }
  }
  const call = calls.at(-1);
  const signature = routines.find((one) => one.routine_name === call?.routine)?.signature;
  const parameter =
    tokens.at(-2)?.text === "=>"
      ? wordOf(tokens.at(-3))
      : signature?.match(/\w+/g)?.[(call?.place ?? 0) + 1];
  return Boolean(signature && parameter && !FREE_TEXT.test(parameter));
}

/**
 * The tables that references lead to, as in `orders.customer_id -> agent_id ->`.
 * @param {Token[]} tokens they end with an arrow
 * @param {Names} names
 * @returns {Promise<Table[]>}
 */
async function targetsOf(tokens, names) {
  const column = wordOf(tokens.at(-2));
  const { path, rest } = qualifierOf(tokens.slice(0, -2));
  const reached = rest.at(-1)?.text === "->" ? await targetsOf(rest, names) : null;
  return (await names.references())
    .filter((key) => {
      const from = { schema: key.from_schema, table: key.from_table };
      return (
        tokensOf(key.from_columns).map(wordOf).includes(column) &&
        (path.length === 0 || isAt(from, path)) &&
        (reached?.some((table) => idOf(table) === idOf(from)) ?? true)
      );
    })
    .map((key) => ({ schema: key.to_schema, table: key.to_table }));
}
