/** The side panel of a link, with the verdicts on it. */
/** @import { End, Ends, Link, Rejection } from "app/graph/model.js" */
import { act } from "app/base/actions.js";
import { as, useRows } from "app/base/data.js";
import { isReport } from "app/base/facts.js";
import { moment } from "app/base/format.js";
import { a, div, p, span, strong } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { ENDS } from "app/base/linkage.js";
import { mayAct } from "app/base/server.js";
import { sql } from "app/base/sql.js";
import { failed } from "app/base/states.js";
import { ActionButton, badge, meter, SqlText } from "app/base/widgets.js";
import { endsOf, tableHref, textOf } from "app/graph/model.js";
import { figures, line, part } from "app/graph/parts.js";
import { joinOf } from "app/table/joins.js";
import { Fragment, h } from "preact";

/** @param {Ends} link */
export function confirm({ from, to }) {
  return act(sql`CALL confirm_link(${textOf(from)}, ${textOf(to)})`, () => "Confirmed the link.");
}

/** @param {Ends} link */
function reject({ from, to }) {
  return act(sql`CALL reject_link(${textOf(from)}, ${textOf(to)})`, () => "Rejected the link.");
}

/** @param {{ link: Link }} props */
export function LinkDetails({ link }) {
  const { from, isCopy } = link;
  const measured = useRows(
    isReport || isCopy
      ? null
      : sql`SELECT * FROM linkage.foreign_keys
          WHERE from_schema = ${from.schema} AND from_table = ${from.table}`,
    { ...ENDS, exact_coverage: as.number },
  );
  const coverage = measured.value?.find((row) => endsOf(row).key === link.key)?.exact_coverage;
  return h(
    Fragment,
    null,
    ends(link, isCopy ? "is a copy of" : "refers to"),
    figures([
      ["Origin", badge(link.origin, link.origin === "confirmed" ? "good" : undefined)],
      ["Weight", meter(link.weight)],
      ["Coverage", coverage !== undefined && meter(coverage)],
    ]),
    part(
      { title: "Evidence" },
      p({}, link.evidence),
      measured.error && failed(measured.error.message, measured.retry),
      mayAct() &&
        !isCopy &&
        div(
          { class: "row" },
          link.origin !== "confirmed" &&
            h(
              ActionButton,
              { key: "confirm", kind: "primary", run: () => confirm(link) },
              icon("check"),
              "Confirm",
            ),
          h(
            ActionButton,
            { key: "reject", kind: "danger", run: () => reject(link) },
            icon("close"),
            "Reject",
          ),
        ),
    ),
    !isCopy && part({ title: "Join" }, h(SqlText, { statement: joinAlong(link) })),
  );
}

/** @param {Link} link */
function joinAlong({ from, to, condition }) {
  const last = {
    from: { table: from, columns: from.columns },
    to: { table: to, columns: to.columns },
    condition,
  };
  return sql`${joinOf({ last, length: 1 })}
    LIMIT 100`;
}

/** @param {Rejection} link */
export function rejectionDetails(link) {
  const takeBack = () => act(sql`CALL undo(${link.actionId})`, () => "Took the rejection back.");
  return [
    ends(link, "does not refer to"),
    part(
      { title: "Verdict" },
      p({}, `Rejected by ${link.madeBy} on ${moment(link.madeAt)}. No join follows this link.`),
      div({ class: "row" }, h(ActionButton, { run: takeBack }, icon("undo"), "Take back")),
    ),
  ];
}

/**
 * @param {Ends} link
 * @param {string} verb
 */
function ends({ from, to }, verb) {
  /** @param {End} end */
  const card = (end) =>
    a(
      { class: "graph-end", href: tableHref(end) },
      line(end.id, span({ class: "muted" }, `${end.schema}.`), end.table),
      end.columns.length > 0 && strong({}, end.columns.join(", ")),
    );
  return div(
    { class: "graph-part" },
    card(from),
    span({ class: "graph-verb muted" }, icon("down"), verb),
    card(to),
  );
}
