/**
 * What the server, or `civilizer report`, has written into the page.
 *
 * @typedef {string | null} Cell
 * @typedef {{ name: string, type: string }} Column
 * @typedef {{ columns: Column[], rows: Cell[][], isCut: boolean, warnings: string[] }} Result
 * @typedef {{ workspace: string, madeAt: string, parts: Record<string, Result> }} Report
 */

/** @type {{ keywords: string[], report?: Report }} */
export const facts = JSON.parse(document.getElementById("facts")?.textContent ?? "");

/** The report has no server, so it runs no statement and offers no action. */
export const isReport = facts.report !== undefined;
