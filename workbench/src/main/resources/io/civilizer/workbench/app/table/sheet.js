/** The grid of a table's rows with its inspector: marks, references and editing. */
/** @import { Cell, Column } from "app/base/facts.js" */
/** @import { Table } from "app/base/sql.js" */
/** @import { Decoration, Place } from "app/grid/grid.js" */
/** @import { Filters } from "app/table/filters.js" */
/** @import { Command } from "app/table/inspector.js" */
/** @import { Marks } from "app/table/marks.js" */
/** @import { Pages } from "app/table/pages.js" */
/** @import { usePlace } from "app/table/place.js" */
/** @import { Target } from "app/table/repairs.js" */
/** @import { ComponentChildren, RefObject } from "preact" */
import { a, classes, div } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { go } from "app/base/route.js";
import { mayAct } from "app/base/server.js";
import { Grid, HEADER } from "app/grid/grid.js";
import { CellEditor } from "app/table/editor.js";
import { filter, pickOf, sortBy } from "app/table/filters.js";
import { useHeader } from "app/table/header.js";
import { Inspector } from "app/table/inspector.js";
import { useReferences } from "app/table/references.js";
import { RefusalDialog } from "app/table/refusal.js";
import { useRepairs } from "app/table/repairs.js";
import { h } from "preact";
import { useState } from "preact/hooks";

/**
 * @typedef {object} SheetProps
 * @property {Table} table
 * @property {Column[]} columns
 * @property {Filters} filters
 * @property {Pages} pages those to show
 * @property {number | undefined} total
 * @property {boolean} isWaiting whether other rows are about to replace these
 * @property {Marks} marks
 * @property {ReturnType<typeof usePlace>} place
 * @property {RefObject<HTMLDivElement | null>} grid
 * @property {(first: number, end: number) => void} onView
 * @property {(column: string) => void} onFacet
 * @property {ComponentChildren} [children] stand in the place of the rows
 */

/**
 * The cell that is being typed in. Its row stays as it was, whatever arrives meanwhile.
 * @typedef {{ place: Place, cells: Cell[], target: Target }} Draft
 */

/** @param {SheetProps} props */
export function Sheet(props) {
  const { table, columns, filters, pages, marks, place, grid, onFacet } = props;
  const [draft, setDraft] = useState(/** @type {Draft | null} */ (null));
  const header = useHeader(table, filters, onFacet);
  const referencesOf = useReferences(table, columns);
  const repairs = useRepairs(table, marks, (edit) =>
    pages.put(edit.key, edit.column.name, edit.value),
  );
  const rowCount = Math.max(props.total ?? pages.extent, (draft?.place.row ?? -1) + 1);
  const cursor = { ...place.cursor, row: Math.min(place.cursor.row, rowCount - 1) };
  const focus = () => grid.current?.focus();

  /** @param {number} row */
  const rowAt = (row) =>
    draft?.place.row === row ? { cells: draft.cells, key: draft.target.key } : pages.at(row);

  /** @param {Place} at */
  const cellAt = (at) => {
    const row = rowAt(at.row);
    const column = /** @type {Column} */ (columns[at.column]);
    return {
      row,
      column,
      cell: row?.cells[at.column],
      mark: marks.at(row?.key, column.name),
      references: row ? referencesOf(row.cells, at.column) : [],
      isSending: repairs.sending(row?.key, column.name) !== undefined,
    };
  };

  /**
   * @param {Place} at
   * @returns {Command[]}
   */
  const commandsAt = (at) => {
    const { row, column, cell, mark, isSending } = cellAt(at);
    const facet = { title: "Facet", key: "F", run: () => onFacet(column.name) };
    const sort = { title: "Sort", key: "S", run: () => sortBy(filters, column.name) };
    if (!row || cell === undefined) {
      return [sort, facet];
    }
    const others = filters.picks.filter((pick) => pick.column !== column.name);
    const picks = [...others, pickOf(column, cell)];
    const same = { title: "Same value", key: "=", run: () => filter({ picks }) };
    if (!mayAct() || row.key === null || isSending) {
      return [same, sort, facet];
    }
    const target = { key: row.key, column, seen: cell };
    const repair = (/** @type {Cell} */ value) => () => repairs.repair({ ...target, value });
    const edit = () => setDraft({ place: at, cells: row.cells, target });
    const actions = [
      mark?.hasSuggestion && {
        title: "Accept",
        key: "A",
        isPrimary: true,
        run: repair(mark.suggestion ?? null),
      },
      mark?.kind === "suspect" && { title: "Keep", key: "K", run: () => repairs.keep(target) },
      { title: "Edit", key: "Enter", run: edit },
      cell !== null && { title: "Set NULL", key: "Delete", run: repair(null) },
    ].flatMap((command) => (command ? { ...command, isAction: true } : []));
    return [...actions, same, sort, facet];
  };

  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const command = commandsAt(cursor).find((other) => other.key === key);
    const [reference] = cellAt(cursor).references;
    if (event.ctrlKey || event.metaKey || event.repeat) {
      return;
    } else if (command) {
      event.preventDefault();
      command.run();
    } else if (key === "G" && reference) {
      place.write();
      go(reference.href);
    }
  };

  /** @param {Draft} edited */
  const editor = ({ target }) =>
    h(CellEditor, {
      column: target.column.name,
      seen: target.seen,
      onDone: (value, hasLeft) => {
        if (!hasLeft) {
          focus();
        }
        setDraft(null);
        if (value !== target.seen) {
          repairs.repair({ ...target, value });
        }
      },
    });

  /**
   * @param {Place} at
   * @returns {Decoration}
   */
  const decorate = (at) => {
    const { mark, references, isSending } = cellAt(at);
    const [reference] = references;
    const isEdited = draft?.place.row === at.row && draft.place.column === at.column;
    return {
      class: classes(mark && `rows-${mark.kind}`, isSending && "rows-sending"),
      description: mark?.kind,
      extra: isEdited
        ? editor(draft)
        : reference &&
          a(
            {
              class: "rows-reference",
              href: reference.href,
              tabIndex: -1,
              title: `Its row in ${reference.label}`,
              onClick: place.write,
            },
            icon("arrow"),
          ),
    };
  };

  const { refusal } = repairs;
  const { row: current, column, cell, mark, references } = cellAt(cursor);
  const suspects = columns.flatMap(({ name }, at) => {
    const show = () => {
      focus();
      place.onCursor({ row: cursor.row, column: at });
    };
    return at !== cursor.column && marks.at(current?.key, name)?.kind === "suspect"
      ? { name, show }
      : [];
  });
  return div(
    { class: classes("rows-sheet", props.isWaiting && "rows-outdated") },
    div(
      { class: "rows-area", style: { "--header": `${header.height}px` } },
      h(Grid, {
        label: `Rows of ${table.schema}.${table.table}`,
        element: grid,
        columns,
        rowCount,
        isCounted: props.total !== undefined,
        rowAt: (row) => rowAt(row)?.cells,
        cursor: place.cursor,
        onCursor: place.onCursor,
        start: place.start,
        onView: props.onView,
        order: filters.order,
        header,
        decorate,
        onKey,
        onOpen: (at) =>
          commandsAt(at)
            .find(({ key }) => key === (at.row === HEADER ? "S" : "Enter"))
            ?.run(),
      }),
      props.children && div({ class: "rows-instead" }, props.children),
    ),
    h(Inspector, {
      row: cursor.row,
      column,
      cell,
      mark,
      references,
      suspects,
      commands: commandsAt(cursor),
      onLeave: place.write,
      onCommand: (command) => {
        // The button may be gone after its work, and the cell may be out of view.
        focus();
        place.onCursor(cursor);
        command.run();
      },
    }),
    refusal &&
      h(RefusalDialog, {
        key: JSON.stringify([refusal.key, refusal.column.name]),
        table,
        columns,
        refusal,
        send: repairs.send,
        onClose: () => repairs.settle(refusal),
      }),
  );
}
