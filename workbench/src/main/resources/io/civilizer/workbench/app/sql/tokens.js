/** As much of SQL's spelling as it takes to find a statement, and the name at the cursor. */

/**
 * @typedef {"comment" | "text" | "name" | "sign"} TokenKind
 * @typedef {{ kind: TokenKind, text: string, from: number, to: number, isOpen: boolean }} Token
 * @typedef {{ text: string, from: number }} Statement
 */

const TOKEN = new RegExp(
  [
    String.raw`(?<line>--[^\n]*)`,
    String.raw`(?<comment>/\*[^]*?(?:\*/|(?<a>$)))`,
    String.raw`(?<text>[eE]'(?:[^'\\]+|\\[^]?|'')*(?:'|(?<b>$))|'(?:[^']+|'')*(?:'|(?<c>$))`,
    String.raw`\$(?<tag>[\p{L}_]\w*|)\$[^]*?(?:\$\k<tag>\$|(?<d>$)))`,
    String.raw`(?<name>"(?:[^"]+|"")*(?:"|(?<e>$))|[\p{L}\p{N}_][\p{L}\p{M}\p{N}_$]*)`,
    String.raw`->|=>|\S`,
  ].join("|"),
  "gu",
);

/**
 * A token is open if the text ends before its closing quote.
 * @param {string} text
 * @returns {Token[]}
 */
export function tokensOf(text) {
  return [...text.matchAll(TOKEN)].map(({ 0: found, index: from, groups = {} }) => {
    const { line, comment, name, a, b, c, d, e } = groups;
    const to = from + found.length;
    return {
      kind: line || comment ? "comment" : groups.text ? "text" : name ? "name" : "sign",
      text: found,
      from,
      to,
      isOpen: line ? to === text.length : [a, b, c, d, e].includes(""),
    };
  });
}

/**
 * The name that a token spells, in lower case.
 * @param {Token | undefined} token
 */
export function wordOf(token) {
  const text = token?.kind === "name" ? token.text.toLowerCase() : "";
  return text.startsWith('"') ? text.slice(1, -1).replaceAll('""', '"') : text;
}

/**
 * Each is without its semicolon, and without the comments before and after it.
 * @param {string} text
 * @param {number} offset where the text begins in the editor
 * @returns {(Statement & { end: number })[]} `end` is past the semicolon
 */
export function statementsOf(text, offset = 0) {
  const statements = [];
  let from = -1;
  let to = 0;
  for (const token of [...tokensOf(text), { kind: "sign", text: ";", from: 0, to: text.length }]) {
    if (token.text === ";") {
      if (from >= 0) {
        statements.push({
          text: text.slice(from, to),
          from: offset + from,
          end: offset + token.to,
        });
      }
      from = -1;
    } else if (token.kind !== "comment") {
      from = from < 0 ? token.from : from;
      to = token.to;
    }
  }
  return statements;
}

/**
 * Between two statements, the cursor belongs to the next, unless it is on the line where the last
 * has ended.
 * @param {string} text
 * @param {number} cursor
 */
export function statementAt(text, cursor) {
  const all = statementsOf(text);
  const last = all.findLast((statement) => statement.from <= cursor);
  const next = all.find((statement) => statement.from > cursor);
  return last && !(next && text.slice(last.end, cursor).includes("\n")) ? last : next;
}

/**
 * Anything else is sent as a query, which the server never lets act.
 * @param {string} statement
 */
export function isAction(statement) {
  return /^(CALL|CREATE|DROP|REFRESH|SET|RESET)\b/i.test(statement);
}

/** @param {string} statement */
export function isExplain(statement) {
  return /^EXPLAIN\b/i.test(statement);
}
