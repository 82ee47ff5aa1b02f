/**
 * What the server, or `civilizer report`, has written into the page.
 *
 * @typedef {string | null} Cell
 * @typedef {{ name: string, type: string }} Column
 * @typedef {{ columns: Column[], rows: Cell[][], isCut: boolean, warnings: string[] }} Result
 * @typedef {{ part: string, schema: string, table: string, message: string, isFailure: boolean }} Remark
 * @typedef {{ workspace: string, madeAt: string, parts: Record<string, Pick<Result, "columns" | "rows">>, remarks: Remark[] }} Report
 */

/** @type {{ keywords: string[], report?: string }} */
const written = JSON.parse(document.getElementById("facts")?.textContent ?? "");

export const facts = {
  keywords: written.keywords,
  report: written.report === undefined ? undefined : await unpacked(written.report),
};

/**
 * @param {string} packed JSON, gzipped, in Base64
 * @returns {Promise<Report>}
 */
async function unpacked(packed) {
  const { body } = await fetch(`data:;base64,${packed}`);
  return new Response(body?.pipeThrough(new DecompressionStream("gzip"))).json();
}

/** The report has no server, so it runs no statement and offers no action. */
export const isReport = facts.report !== undefined;
