/** The pairs of which the matcher is least sure, answered by keyboard. */
/** @import { Table } from "app/base/sql.js" */
/** @import { Entity } from "app/entities/screen.js" */

import { act } from "app/base/actions.js";
import { as, rowsOf, run, useShownQuery } from "app/base/data.js";
import { number } from "app/base/format.js";
import { button, div, option, p, select, span } from "app/base/html.js";
import { Commands, useSeen } from "app/base/keys.js";
import { go, hrefWith, useRoute } from "app/base/route.js";
import { Failure, mayAct } from "app/base/server.js";
import { idOf, sql } from "app/base/sql.js";
import { empty, failed, loading, warned } from "app/base/states.js";
import { meter, panel } from "app/base/widgets.js";
import { recordName, sideBySide } from "app/entities/records.js";
import { Fragment, h } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** After so many pairs the model is fitted again, with what the answers have taught it. */
const BATCH = 10;
const PAIR = {
  left_row_key: as.text,
  left_file_row: as.cell,
  right_row_key: as.text,
  right_file_row: as.cell,
  probability: as.number,
  reason: as.text,
  cells: (/** @type {string | null} */ json) =>
    /** @type {[string, string, string][]} */ (JSON.parse(json ?? "[]")),
};

/** @typedef {import("app/base/data.js").Row<typeof PAIR>} Pair */

/** @param {{ entity: Entity }} props */
export function Pairs({ entity }) {
  const { choices } = useRoute();
  const { tables } = entity;
  const scopes = [
    ...tables.flatMap((left, at) => tables.slice(at + 1).map((right) => ({ left, right }))),
    ...tables.map((table) => ({ left: table, right: table })),
  ].map(({ left, right }) => ({
    left,
    right,
    title: left === right ? `Within ${idOf(left)}` : `${idOf(left)} and ${idOf(right)}`,
  }));
  const scope =
    scopes.find(
      ({ left, right }) =>
        idOf(left) === choices.get("left") && idOf(right) === choices.get("right"),
    ) ?? scopes[0];
  return div(
    { class: "page entity-pairs" },
    scopes.length > 1 &&
      select(
        {
          "aria-label": "Tables to compare",
          onChange: (event) => {
            const chosen = scopes[event.currentTarget.selectedIndex];
            go(
              hrefWith({ left: chosen && idOf(chosen.left), right: chosen && idOf(chosen.right) }),
            );
          },
        },
        scopes.map((each) => option({ selected: each === scope }, each.title)),
      ),
    scope && h(Review, { key: scope.title, left: scope.left, right: scope.right }),
  );
}

/** @param {Pair} pair */
function keyOf(pair) {
  return `${pair.left_row_key} ${pair.right_row_key}`;
}

/**
 * The next pairs. Unlike other data they are not loaded again after each action, which would fit the model each time.
 * @param {Table} left
 * @param {Table} right
 */
function useBatch(left, right) {
  const [request, setRequest] = useState({ skipped: /** @type {string[]} */ ([]) });
  const [batch, setBatch] = useState(
    /** @type {{ request?: object, pairs?: Pair[], warnings?: string[], error?: string }} */ ({}),
  );
  const query = sql`SELECT * FROM doubtful_pairs(${idOf(left)}, ${idOf(right)}, top => ${BATCH + request.skipped.length})`;
  useShownQuery(query);
  useLayoutEffect(() => {
    const fetching = new AbortController();
    run(query, { signal: fetching.signal })
      .then(
        (result) => ({
          pairs: rowsOf(result, PAIR)
            .filter((pair) => !request.skipped.includes(keyOf(pair)))
            .slice(0, BATCH),
          warnings: result.warnings,
        }),
        (thrown) => ({ error: Failure.of(thrown).message }),
      )
      .then((outcome) => fetching.signal.aborted || setBatch({ request, ...outcome }));
    return () => fetching.abort();
  }, [request]);
  return {
    ...(batch.request === request ? batch : {}),
    load: (/** @type {string[]} */ skipped) => setRequest({ skipped }),
  };
}

/** @param {{ left: Table, right: Table }} props */
function Review({ left, right }) {
  const { pairs, warnings, error, load } = useBatch(left, right);
  const [place, setPlace] = useState(0);
  const [skipped, setSkipped] = useState(/** @type {string[]} */ ([]));
  const [answered, setAnswered] = useState(0);
  const [isBusy, setBusy] = useState(false);
  const element = useRef(/** @type {HTMLDivElement | null} */ (null));
  const pair = pairs?.[place];

  /** @param {string[]} passed the pairs not to show again */
  const advance = (passed) => {
    setSkipped(passed);
    if (place + 1 < (pairs?.length ?? 0)) {
      setPlace(place + 1);
    } else {
      element.current?.focus();
      setPlace(0);
      load(passed);
    }
  };
  const skip = () => pair && advance([...skipped, keyOf(pair)]);
  /** @param {boolean} isSame */
  const answer = async (isSame) => {
    if (pair) {
      setBusy(true);
      const rows = sql`${idOf(left)}, ${pair.left_row_key}, ${idOf(right)}, ${pair.right_row_key}`;
      const change = await act(
        isSame ? sql`CALL same_entity(${rows})` : sql`CALL different_entity(${rows})`,
        () => (isSame ? "The two are the same." : "The two are different."),
      );
      setBusy(false);
      if (change) {
        setAnswered(answered + 1);
        advance(skipped);
      }
    }
  };
  useEffect(() => element.current?.focus(), []);

  const isPossible = useSeen(pair) && !isBusy;
  const answers = [
    { key: "y", text: "Same", isPossible, run: () => answer(true) },
    { key: "n", text: "Different", isPossible, run: () => answer(false) },
  ];
  const commands = [
    ...(mayAct() ? answers : []),
    { key: "s", text: "Skip", isPossible, run: skip, changesNothing: true },
  ];
  return div(
    { ref: element, class: "stack", tabIndex: -1 },
    error
      ? failed(error, () => load(skipped))
      : !pairs
        ? loading("Looking for doubtful pairs")
        : !pair
          ? empty(
              "No doubtful pairs left",
              `${number(answered)} answered, ${number(skipped.length)} skipped.`,
              skipped.length > 0 &&
                button(
                  {
                    type: "button",
                    onClick: () => {
                      setSkipped([]);
                      load([]);
                    },
                  },
                  "Show the skipped ones",
                ),
            )
          : h(
              Fragment,
              null,
              panel(
                {
                  title: "Are these the same?",
                  tools: [
                    span(
                      { class: "muted", role: "status" },
                      `${number(answered)} answered, ${number(skipped.length)} skipped`,
                    ),
                    div({ class: "row commands" }, h(Commands, { commands })),
                  ],
                },
                sideBySide(
                  [
                    { key: "left", title: recordName(left, pair.left_row_key, pair.left_file_row) },
                    {
                      key: "right",
                      title: recordName(right, pair.right_row_key, pair.right_file_row),
                    },
                  ],
                  pair.cells.map(([name, ...texts]) => ({
                    name,
                    values: texts.map((text) => text || undefined),
                  })),
                ),
                p(
                  { class: "entity-why" },
                  span({ class: "muted" }, "Probability"),
                  meter(pair.probability),
                  span({}, pair.reason),
                ),
              ),
              warned(warnings ?? []),
            ),
  );
}
