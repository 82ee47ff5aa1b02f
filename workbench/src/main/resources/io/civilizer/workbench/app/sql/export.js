/** Downloads the whole result of a query as a file. */
/** @import { Sql } from "app/base/sql.js" */
import { tell, tellWarnings } from "app/base/actions.js";
import { count } from "app/base/format.js";
import { button, div, form, input, label, p, span } from "app/base/html.js";
import { call, Failure } from "app/base/server.js";
import { failed } from "app/base/states.js";
import { Dialog } from "app/base/widgets.js";
import { Fragment, h } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

const FORMATS = [
  { extension: "csv", title: "CSV", use: "Text that any program reads" },
  { extension: "xlsx", title: "Excel", use: "Marks the repaired cells" },
  { extension: "parquet", title: "Parquet", use: "Small, and keeps the types" },
  { extension: "jsonl", title: "JSON Lines", use: "An object for each row" },
];

/** The browser reads the file some time after the click. */
const KEPT_MILLIS = 60_000;

/**
 * The file comes in the call's own answer, so there is no address from which to fetch it.
 * @param {Sql} query
 * @param {string} format
 * @param {AbortSignal} signal
 */
async function download(query, format, signal) {
  /** @type {Blob[]} */
  const parts = [];
  const onProgress = (/** @type {string} */ base64) => {
    const text = atob(base64);
    parts.push(new Blob([new Uint8Array(text.length).map((_, at) => text.charCodeAt(at))]));
  };
  /** @type {{ rows: number, warnings: string[] }} */
  const report = await call("export", { sql: query.text, format }, { signal, onProgress });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts));
  link.download = `result.${format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MILLIS);
  tellWarnings(report.warnings);
  tell({ tone: "good", text: `Exported ${count(report.rows, "row")} to ${link.download}.` });
}

/** @param {{ query: Sql }} props */
export function ExportButton({ query }) {
  const [isOpen, setOpen] = useState(false);
  return h(
    Fragment,
    null,
    button({ type: "button", "aria-haspopup": "dialog", onClick: () => setOpen(true) }, "Export"),
    isOpen && h(ExportDialog, { query, onClose: () => setOpen(false) }),
  );
}

/**
 * To close it cancels the export.
 * @param {{ query: Sql, onClose: () => void }} props
 */
function ExportDialog({ query, onClose }) {
  const [format, setFormat] = useState("csv");
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState("");
  const closing = useRef(new AbortController());
  useEffect(() => () => closing.current.abort(), []);
  const onSubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (!isBusy) {
      setBusy(true);
      setError("");
      download(query, format, closing.current.signal).then(onClose, (thrown) => {
        setBusy(false);
        setError(Failure.of(thrown).message);
      });
    }
  };
  return h(
    Dialog,
    { title: "Export the result", onClose },
    form(
      { class: "stack", onSubmit },
      p({ class: "muted" }, "The query runs again, and the file gets all its rows, up to 1 GB."),
      div(
        { class: "sql-choices", role: "radiogroup", "aria-label": "Format" },
        FORMATS.map(({ extension, title, use }) =>
          label(
            {},
            input({
              type: "radio",
              name: "format",
              checked: format === extension,
              autofocus: format === extension,
              onChange: () => setFormat(extension),
            }),
            title,
            span({ class: "muted" }, use),
          ),
        ),
      ),
      error && failed(error),
      div(
        { class: "row" },
        div(
          { class: "row grow muted", role: "status" },
          isBusy && [span({ class: "spinner" }), "Writing the file…"],
        ),
        button({ type: "button", onClick: onClose }, "Cancel"),
        button({ type: "submit", class: "primary", "aria-busy": isBusy }, "Download"),
      ),
    ),
  );
}
