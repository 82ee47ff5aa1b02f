/** @import { Row } from "app/base/data.js" */
/** @import { IndexedTables } from "app/sources/contents.js" */
import { refresh, tell } from "app/base/actions.js";
import { as, useRows } from "app/base/data.js";
import { moment, number } from "app/base/format.js";
import { a, button, div, h2, p, span } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { linkage } from "app/base/linkage.js";
import { list } from "app/base/list.js";
import { go, hrefWith } from "app/base/route.js";
import { call, Failure, visitor } from "app/base/server.js";
import { useShared } from "app/base/shared.js";
import { empty, whenLoaded } from "app/base/states.js";
import { ActionButton, badge, Dialog, heading, panel } from "app/base/widgets.js";
import { AddSource } from "app/sources/add.js";
import { Attention } from "app/sources/attention.js";
import { Contents, INDEXED_TABLE } from "app/sources/contents.js";
import { IndexRun, indexOf, startIndex } from "app/sources/indexing.js";
import { h } from "preact";
import { useRef, useState } from "preact/hooks";

const SOURCE = {
  source_name: as.text,
  kind: as.text,
  location: as.text,
  status: as.text,
  indexed_at: as.cell,
};

export function SourcesScreen() {
  const isOwner = useShared(visitor)?.isOwner === true;
  const sources = useRows(linkage("sources"), SOURCE);
  const indexed = useRows(linkage("tables"), INDEXED_TABLE);
  const [isAdding, setAdding] = useState(false);
  const [removing, setRemoving] = useState(/** @type {string | null} */ (null));
  const page = useRef(/** @type {HTMLDivElement | null} */ (null));
  const onGone = () => page.current?.focus();
  const names = (sources.value ?? []).map((source) => source.source_name);
  return [
    heading(
      "Sources",
      div({ class: "grow" }),
      names.length > 0 && [
        isOwner &&
          button(
            { type: "button", "data-action": true, onClick: () => setAdding(true) },
            icon("plus"),
            "Add a source",
          ),
        h(ActionButton, { kind: "primary", run: () => startIndex(indexOf()) }, "Index all"),
      ],
    ),
    div(
      { class: "page sources", ref: page, tabIndex: -1 },
      whenLoaded(sources, (all) =>
        all.length === 0
          ? welcome(isOwner, onGone)
          : [
              h(IndexRun, { onGone }),
              h(Attention, { onGone }),
              sourceList(all, indexed, isOwner ? setRemoving : null),
              h(Contents, {
                sources: names,
                hasFiles: all.some((source) => source.kind === "files"),
                indexed,
              }),
            ],
      ),
    ),
    isAdding &&
      h(
        Dialog,
        { title: "Add a source", onClose: () => setAdding(false) },
        h(AddSource, { taken: names, onAdded: () => setAdding(false) }),
      ),
    removing !== null && h(Removal, { name: removing, onClose: () => setRemoving(null), onGone }),
  ];
}

/**
 * @param {boolean} isOwner
 * @param {() => void} onAdded
 */
function welcome(isOwner, onAdded) {
  return isOwner
    ? div(
        { class: "sources-welcome panel stack" },
        h2({}, "Add your first source"),
        p(
          { class: "muted" },
          "Name a folder of CSV, JSON, Parquet or spreadsheet files, or a database. Civilizer finds its tables, the links between them and the cells that look wrong.",
        ),
        h(AddSource, { taken: [], onAdded }),
      )
    : empty("No sources yet", "The workspace's owner adds them, and chooses who may read each.");
}

/**
 * @param {Row<typeof SOURCE>[]} sources
 * @param {IndexedTables} indexed
 * @param {((name: string) => void) | null} onRemove
 */
function sourceList(sources, indexed, onRemove) {
  /**
   * @param {(table: Row<typeof INDEXED_TABLE>) => number} amount
   * @returns {(source: Row<typeof SOURCE>) => string}
   */
  const total = (amount) => (source) =>
    indexed.value && source.indexed_at
      ? number(
          indexed.value
            .filter((table) => table.source_name === source.source_name)
            .reduce((sum, table) => sum + amount(table), 0),
        )
      : "";
  return panel(
    { title: "Sources" },
    list(sources, (source) => source.source_name, [
      {
        title: "Source",
        show: ({ source_name, kind, location }) => [
          a({ href: hrefWith({ source: source_name, shown: null }) }, source_name),
          " ",
          kind && badge(kind),
          p({ class: "sources-location muted", title: location }, location),
        ],
      },
      { title: "Tables", kind: "number", show: total(() => 1) },
      { title: "Rows", kind: "number", show: total((table) => table.row_count) },
      {
        title: "Index",
        kind: "fit",
        show: ({ status, indexed_at }) => [
          status.startsWith("failed")
            ? span({ title: status }, badge("failed", "bad"))
            : badge(status, status === "indexed" ? "good" : "warning"),
          indexed_at && p({ class: "muted" }, moment(indexed_at)),
        ],
      },
      {
        title: "",
        kind: "actions",
        show: ({ source_name: name }) => [
          h(
            ActionButton,
            { label: `Index ${name}`, run: () => startIndex(indexOf(name)) },
            "Index",
          ),
          onRemove &&
            button(
              {
                type: "button",
                class: "quiet",
                "aria-label": `Remove ${name}`,
                "data-action": true,
                onClick: () => onRemove(name),
              },
              "Remove",
            ),
        ],
      },
    ]),
  );
}

/**
 * It asks first, since no undo brings back a source's location, options and password.
 * @param {{ name: string, onClose: () => void, onGone: () => void }} props
 */
function Removal({ name, onClose, onGone }) {
  const remove = async () => {
    try {
      await call("remove-source", { name });
      tell({ tone: "good", text: `Removed ${name}.` });
      go(hrefWith({ source: null }), { replace: true });
    } catch (thrown) {
      tell({ tone: "bad", text: Failure.of(thrown).message });
    }
    refresh();
    onClose();
    // Once the dialog has given the focus back to a button that is about to go.
    setTimeout(onGone);
  };
  return h(
    Dialog,
    { title: `Remove ${name}?`, onClose },
    div(
      { class: "stack" },
      p(
        {},
        "Its data is untouched. Its location, options and password are forgotten. Its repairs and decisions are kept, and apply again if you add it under the same name.",
      ),
      div(
        { class: "row" },
        div({ class: "grow" }),
        button({ type: "button", onClick: onClose }, "Keep"),
        h(ActionButton, { kind: "danger", run: remove }, "Remove"),
      ),
    ),
  );
}
