/** The rule by which a golden column takes its value. */
/** @import { Cell } from "app/base/facts.js" */
/** @import { Entity } from "app/entities/screen.js" */
import { act } from "app/base/actions.js";
import { useResult } from "app/base/data.js";
import { isNumeric } from "app/base/format.js";
import { button, details, div, p, span, summary } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { mayAct } from "app/base/server.js";
import { idOf, name, sql } from "app/base/sql.js";
import { whenLoaded } from "app/base/states.js";
import { ActionButton, Dialog } from "app/base/widgets.js";
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";

/** @typedef {{ rule: string, argument: Cell }} Rule */

/** @param {Rule} rule */
function wording({ rule, argument }) {
  return (
    { longest: "Longest", source: `From ${argument}`, most_recent: `Latest by ${argument}` }[
      rule
    ] ?? "Most support"
  );
}

/** @param {{ entity: Entity, column: string } & Rule} props */
export function SurvivorChoice(props) {
  const [isOpen, setOpen] = useState(false);
  const text = wording(props);
  const onClose = () => setOpen(false);
  return mayAct()
    ? h(
        Fragment,
        null,
        button(
          {
            type: "button",
            class: "quiet entity-rule",
            title: text,
            "aria-label": `Rule for ${props.column}: ${text}`,
            "aria-haspopup": "dialog",
            "data-action": true,
            onClick: () => setOpen(true),
          },
          props.rule !== "support" && span({}, text),
          icon("down"),
        ),
        isOpen &&
          h(
            Dialog,
            { title: `Which ${props.column} survives?`, onClose },
            h(Rules, { ...props, onClose }),
          ),
      )
    : props.rule !== "support" && span({ class: "muted" }, text);
}

/** @param {{ entity: Entity, column: string, onClose: () => void } & Rule} props */
function Rules({ entity, column, onClose, ...current }) {
  const golden = useResult(sql`SELECT * FROM ${name("entities", entity.name)} LIMIT 0`);
  /**
   * @param {string} rule
   * @param {Cell} argument
   * @param {string} advice
   */
  const choice = (rule, argument, advice) => {
    const text = wording({ rule, argument });
    const run = async () => {
      const rest = argument === null ? sql`` : sql`, ${argument}`;
      await act(
        sql`CALL set_survivor(${entity.name}, ${column}, ${rule}${rest})`,
        () => `The rule for ${column} is now: ${text}.`,
      );
      onClose();
    };
    return h(
      ActionButton,
      { run, label: text },
      span({}, text),
      span({ class: "muted grow" }, advice),
      text === wording(current) && icon("check"),
    );
  };
  return div(
    { class: "entity-rules" },
    p(
      { class: "muted" },
      `The rule holds for every row of ${entity.name}. None takes NULL while a record has a value.`,
    ),
    choice("support", null, "the value of the most and cleanest records"),
    choice("longest", null, "the longest text"),
    entity.tables.length > 1 &&
      entity.tables.map((table) => choice("source", idOf(table), "if it has a value")),
    whenLoaded(golden, ({ columns }) => {
      const own = columns.slice(1, -1);
      const numbers = own.filter(({ type }) => isNumeric(type));
      return [
        own
          .filter(({ type }) => /^(DATE|TIMESTAMP)/.test(type))
          .map((dates) => choice("most_recent", dates.name, "the record with the latest date")),
        numbers.length > 0 &&
          details(
            { open: numbers.some((each) => each.name === current.argument) },
            summary({ class: "muted" }, "Latest by a number, such as a year or a version"),
            div(
              { class: "entity-rules" },
              numbers.map((each) => choice("most_recent", each.name, "")),
            ),
          ),
      ];
    }),
  );
}
