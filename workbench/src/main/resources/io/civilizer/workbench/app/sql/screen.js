/** The editor over what its last statement gave. */
/** @import { Change } from "app/base/actions.js" */
/** @import { Statement } from "app/sql/tokens.js" */
import { perform, tell, tellChange } from "app/base/actions.js";
import { count } from "app/base/format.js";
import { a, button, div, p, section, span } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { go, href, hrefWith, useRoute } from "app/base/route.js";
import { Failure, mayAct } from "app/base/server.js";
import { Sql } from "app/base/sql.js";
import { empty, failed, warned } from "app/base/states.js";
import { heading } from "app/base/widgets.js";
import { pastQuery, remember, TextInAddress } from "app/sql/address.js";
import { Editor } from "app/sql/editor.js";
import { Examples } from "app/sql/examples.js";
import { duration, FaultNote, Waiting } from "app/sql/progress.js";
import { Results } from "app/sql/results.js";
import { isAction } from "app/sql/tokens.js";
import { Fragment, h } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

/**
 * What the last run gave, besides a query's rows. The address has none of it.
 * @typedef {object} Outcome
 * @property {Change[]} done
 * @property {string} [key] that of the query which followed the actions
 * @property {AbortController} [acting]
 * @property {{ fault: Failure, statement: Statement }} [failure]
 * @property {string} [refusal]
 * @property {string} [cancelled]
 */

const RUN_KEYS = /Mac/.test(navigator.userAgent) ? "⌘ Enter" : "Ctrl+Enter";

export function SqlScreen() {
  const { choices } = useRoute();
  const address = useMemo(() => new TextInAddress(), []);
  const parent = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [editor, setEditor] = useState(/** @type {Editor | null} */ (null));
  const [isBlank, setBlank] = useState(true);
  const [outcome, setOutcome] = useState(/** @type {Outcome} */ ({ done: [] }));
  const key = choices.get("run");
  const query = useMemo(() => pastQuery(key), [key]);
  const onRun = useRef(() => {});
  const isActing = useRef(false);

  useLayoutEffect(() => {
    const made =
      parent.current &&
      new Editor(parent.current, {
        onEdit: (text) => {
          address.edited(text);
          setBlank(!text.trim());
        },
        onLeave: () => address.flush(),
        onRun: () => onRun.current(),
      });
    made?.focus();
    setEditor(made);
    return () => {
      address.close();
      made?.close();
    };
  }, []);
  useLayoutEffect(() => {
    if (editor) {
      editor.text = address.read(choices.get("text"));
    }
  }, [editor, choices]);

  /**
   * Runs them in their order, until one fails. Leaving the screen stops none.
   * @param {Statement[]} actions
   */
  const actOn = async (actions) => {
    const acting = new AbortController();
    /** @type {Change[]} */
    const done = [];
    isActing.current = true;
    address.ran({ run: null }, false);
    for (const statement of actions) {
      setOutcome({ done: [...done], acting });
      try {
        const change = await perform(new Sql(statement.text), { signal: acting.signal });
        done.push(change);
        tellChange(parent.current ? { ...change, warnings: [] } : change, summary([change]));
      } catch (thrown) {
        const fault = Failure.of(thrown);
        if (!parent.current) {
          tell({ tone: "bad", text: fault.message });
        }
        isActing.current = false;
        setOutcome(
          acting.signal.aborted
            ? {
                done,
                cancelled:
                  "If the action had begun to store its changes, they are kept. The history shows them.",
              }
            : { done, failure: { fault, statement } },
        );
        return null;
      }
    }
    isActing.current = false;
    setOutcome({ done });
    return done;
  };

  /** Only a key or a click leads here. */
  const run = async (/** @type {"plan" | null} */ view) => {
    const statements = editor?.chosen() ?? [];
    const last = statements.at(-1);
    if (!last || isActing.current) {
      return;
    }
    const actions = statements.filter(({ text }) => isAction(text));
    const refusal = refusalOf(statements, view);
    if (refusal) {
      address.ran({ run: null }, false);
      setOutcome({ done: [], refusal });
      return;
    }
    const done = actions.length > 0 ? await actOn(actions) : [];
    if (done && parent.current && !isAction(last.text)) {
      const key = remember(last);
      const isRepeat = last.text === query?.text;
      setOutcome({ done, key });
      address.ran(
        {
          run: key,
          view: view ?? (choices.get("view") === "chart" ? "chart" : null),
          ...(!isRepeat && { rows: null, kind: null, x: null, y: null }),
        },
        isRepeat || actions.length > 0,
      );
    }
  };
  onRun.current = () => run(null);

  const onCancel = (/** @type {number} */ millis) => {
    setOutcome({ done: [], cancelled: `The query was stopped after ${duration(millis)}.` });
    go(hrefWith({ run: null }), { replace: true });
    editor?.focus();
  };
  const onExample = (/** @type {Sql} */ example) => {
    if (editor) {
      editor.text = example.text;
      editor.focus();
      run(null);
    }
  };
  const { done, acting, failure, refusal, cancelled } = outcome;
  const below = (/** @type {Editor} */ editor) => {
    if (acting) {
      const stop = () => {
        acting.abort();
        editor.focus();
      };
      return h(Waiting, { text: "Running the action", onCancel: stop });
    } else if (query) {
      return [
        outcome.key === key && report(done),
        h(Results, { key, statement: query, editor, onCancel }),
      ];
    } else if (isBlank) {
      return h(Examples, { onChoose: onExample });
    } else if (failure || refusal || cancelled || (done.length > 0 && !outcome.key)) {
      return [
        report(done),
        failure && h(FaultNote, { ...failure, editor }),
        refusal && failed(refusal),
        cancelled && empty("Cancelled", cancelled),
      ];
    }
    return empty(
      "Nothing has run yet",
      `${RUN_KEYS} runs the selection, or the statement at the cursor.`,
    );
  };
  return h(
    Fragment,
    null,
    heading(
      "SQL",
      div({ class: "grow" }),
      button(
        {
          type: "button",
          title: "Show the plan, without running the query",
          onClick: () => run("plan"),
        },
        "Explain",
      ),
      button(
        {
          type: "button",
          class: "primary",
          "aria-keyshortcuts": "Control+Enter",
          "aria-busy": Boolean(acting),
          onClick: () => run(null),
        },
        "Run",
        span({ class: "sql-keys", "aria-hidden": true }, RUN_KEYS),
      ),
    ),
    div({ ref: parent, class: "sql-editor" }),
    section({ class: "sql-output", "aria-label": "Output" }, editor && below(editor)),
  );
}

/**
 * Why none of the statements is run, if so.
 * @param {Statement[]} statements
 * @param {"plan" | null} view
 */
function refusalOf(statements, view) {
  const acts = statements.some(({ text }) => isAction(text));
  if (statements.slice(0, -1).some(({ text }) => !isAction(text))) {
    return "Nothing was run, since only one result can be shown. Select one query, or actions and then a query.";
  } else if (acts && view === "plan") {
    return "An action has no plan. Put the cursor into a query.";
  }
  return acts && !mayAct() ? "Your login is read-only, so it runs only queries." : null;
}

/** @param {Change[]} done */
function summary(done) {
  const changed = done.reduce((sum, change) => sum + change.changed, 0);
  return `Ran ${count(done.length, "action")}: ${count(changed, "change")}.`;
}

/** @param {Change[]} done */
function report(done) {
  return (
    done.length > 0 && [
      div(
        { class: "callout good" },
        icon("check"),
        p({}, [summary(done), ...done.flatMap((change) => change.notices)].join("\n")),
        a({ class: "button quiet", href: href("history") }, "See the history"),
      ),
      warned(done.flatMap((change) => change.warnings)),
    ]
  );
}
