/** @import { Table } from "app/base/sql.js" */
import { useSubmission } from "app/base/actions.js";
import { button, code, div, form, input, label, p } from "app/base/html.js";
import { idOf, sql } from "app/base/sql.js";
import { failed } from "app/base/states.js";

const EXAMPLES = ["amount > 0", "unique(id)", "zip DETERMINES city", "count(*) >= 1000"];

/**
 * Adds a check. What was typed stays if it is refused.
 * @param {{ table: Table }} props
 */
export function CheckForm({ table }) {
  const { submit, isBusy, failure } = useSubmission();

  /** @param {SubmitEvent & { currentTarget: HTMLFormElement }} event */
  const onSubmit = async (event) => {
    event.preventDefault();
    const element = event.currentTarget;
    const fields = new FormData(element);
    const name = String(fields.get("name")).trim();
    // By its exponent, since 0.07 / 100 is not 0.0007 in floating point.
    const [digits, exponent] = Number(fields.get("tolerance")).toExponential().split("e");
    const tolerance = Number(`${digits}e${Number(exponent) - 2}`);
    const named = name ? sql`, name => ${name}` : sql``;
    const tolerant = tolerance > 0 ? sql`, tolerance => ${tolerance}` : sql``;
    const condition = String(fields.get("condition"));
    const action = sql`CALL add_check(${idOf(table)}, ${condition}${named}${tolerant})`;
    if (
      await submit(action, (added) =>
        added ? "Added the check." : "The table has that check already.",
      )
    ) {
      element.reset();
    }
  };
  return form(
    { class: "checks-form", "aria-label": "Add a check", autocomplete: "off", onSubmit },
    div(
      { class: "row" },
      label(
        { class: "checks-condition" },
        "What must hold",
        input({ name: "condition", required: true, spellcheck: false }),
      ),
      label({}, "Name", input({ name: "name", placeholder: "Optional", size: 12 })),
      label(
        {},
        "Tolerance, %",
        input({
          name: "tolerance",
          type: "number",
          min: 0,
          max: 100,
          step: "any",
          placeholder: "0",
        }),
      ),
      button({ type: "submit", "aria-busy": isBusy, "data-action": true }, "Add check"),
    ),
    p({ class: "row muted" }, "Such as", ...EXAMPLES.map((text) => code({}, text))),
    failure && failed(failure.message),
  );
}
