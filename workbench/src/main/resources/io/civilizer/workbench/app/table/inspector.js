/** The bar under the grid, on the cell that has the cursor. */
/** @import { Cell, Column } from "app/base/facts.js" */
/** @import { CellMark } from "app/table/marks.js" */
/** @import { Reference } from "app/table/references.js" */
import { number } from "app/base/format.js";
import { a, button, div, kbd, p, section, span, strong } from "app/base/html.js";
import { badge, meter, value } from "app/base/widgets.js";

/**
 * What can be done with the cell, by its button or by its key.
 * @typedef {object} Command
 * @property {string} title
 * @property {string} key as a keyboard event names it
 * @property {() => void} run
 * @property {boolean} [isAction] whether it changes the workspace
 * @property {boolean} [isPrimary]
 */

/**
 * @param {{ row: number, column: Column, cell: Cell | undefined, mark: CellMark | undefined, references: Reference[], suspects: { name: string, show: () => void }[], commands: Command[], onCommand: (command: Command) => void, onLeave: () => void }} props
 *     `suspects` are the row's other suspect cells, which a wide table has out of view
 */
export function Inspector(props) {
  const { row, column, cell, mark, references, suspects, commands, onCommand, onLeave } = props;
  return section(
    { class: "rows-inspector", "aria-label": "Cell" },
    div(
      { class: "row" },
      p(
        { class: "grow rows-where", title: `${column.name} ${column.type}` },
        strong({}, column.name),
        span({ class: "muted" }, ` ${column.type.toLowerCase()}`),
        row >= 0 && span({ class: "muted" }, ` · row ${number(row + 1)}`),
      ),
      commands.map((command) =>
        button(
          {
            key: command.title,
            type: "button",
            class: command.isPrimary ? "primary" : "quiet",
            "aria-label": command.title,
            "aria-keyshortcuts": command.key,
            "data-action": command.isAction,
            onClick: () => onCommand(command),
          },
          command.title,
          kbd({}, command.key === "Delete" ? "Del" : command.key),
        ),
      ),
    ),
    div(
      { class: "rows-details" },
      cell !== undefined &&
        div(
          { class: "row" },
          span({ class: "rows-whole" }, value(cell)),
          mark?.hasSuggestion && [
            span({ class: "muted" }, "→ suggested"),
            strong({ class: "rows-whole" }, value(mark.suggestion ?? null)),
            span({ class: "muted" }, "confidence"),
            meter(mark.confidence ?? 0),
          ],
          references.map(({ label, href }, at) =>
            a({ href, onClick: onLeave }, `Its row in ${label}`, at === 0 && [" ", kbd({}, "G")]),
          ),
        ),
      mark?.kind === "suspect" && p({}, badge("Suspect", "warning"), " ", mark.reason),
      mark?.kind === "repaired" &&
        p({}, badge("Repaired", "good"), ` by ${mark.madeBy}. It was `, value(mark.oldValue)),
      suspects.length > 0 &&
        div(
          { class: "rows-suspects row" },
          span(
            { class: "muted" },
            mark?.kind === "suspect" ? "Also in this row" : "Suspect in this row",
          ),
          suspects.map(({ name, show }) =>
            button(
              {
                key: name,
                type: "button",
                class: "badge warning",
                "aria-label": `Go to ${name}`,
                onClick: show,
              },
              name,
            ),
          ),
        ),
    ),
  );
}
