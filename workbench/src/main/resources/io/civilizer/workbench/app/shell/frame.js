/** What stands around every screen, in the workbench and in the report. */
/** @import { ComponentChildren, FunctionComponent } from "preact" */
/** @import { IconName } from "app/base/icons.js" */
import { a, button, div, main, nav, span } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { href, hrefOf, useChosenTable, useRoute } from "app/base/route.js";
import { empty, failed, loading } from "app/base/states.js";
import { Notices } from "app/shell/notices.js";
import { Statements } from "app/shell/statements.js";
import { toggleTheme } from "app/shell/theme.js";
import { h } from "preact";
import { useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";

/**
 * @typedef {object} Screen
 * @property {IconName} id its name in the address
 * @property {string} title
 * @property {() => Promise<FunctionComponent>} load
 * @property {boolean} [takesTable] whether its link keeps the table that is chosen
 */

const PRODUCT = document.title;

/** @param {{ screens: Screen[], home: string, workspace: string, children?: ComponentChildren }} props */
export function Frame({ screens, home, workspace, children }) {
  const route = useRoute();
  const table = useChosenTable();
  const screen = screens.find(({ id }) => id === (route.screen || home));
  const [showsSql, setShowsSql] = useState(false);
  const content = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    document.title = [table?.table, screen?.title, PRODUCT].filter(Boolean).join(" · ");
  }, [table?.table, screen]);
  return div(
    { class: "frame" },
    button(
      { type: "button", class: "skip", onClick: () => content.current?.focus() },
      "Skip to the content",
    ),
    nav(
      { class: "rail", "aria-label": "Screens" },
      div(
        { class: "brand", title: workspace },
        icon("graph"),
        div({}, "Civilizer", span({}, workspace)),
      ),
      screens.map(({ id, title, takesTable }) =>
        a(
          {
            href: takesTable && table ? hrefOf(id, table) : href(id),
            title,
            "aria-current": id === screen?.id ? "page" : undefined,
          },
          icon(id),
          span({}, title),
        ),
      ),
      div({ class: "grow" }),
      railButton("copy", "Show SQL", () => setShowsSql(!showsSql), showsSql),
      railButton("theme", "Light or dark", toggleTheme),
      children,
    ),
    div(
      { class: "stage" },
      main(
        { ref: content, tabIndex: -1 },
        screen
          ? h(ScreenView, { key: screen.id, screen })
          : empty("No such page", "Choose a screen on the left."),
      ),
      showsSql && h(Statements, { onClose: () => setShowsSql(false) }),
    ),
    h(Notices, null),
  );
}

/**
 * @param {IconName} name
 * @param {string} title
 * @param {() => void} onClick
 * @param {boolean} [isPressed]
 */
export function railButton(name, title, onClick, isPressed) {
  return button(
    { type: "button", title, "aria-pressed": isPressed, onClick },
    icon(name),
    span({}, title),
  );
}

/** @param {{ screen: Screen }} props */
function ScreenView({ screen }) {
  const [loaded, setLoaded] = useState(
    /** @type {{ view?: FunctionComponent, error?: unknown }} */ ({}),
  );
  const [thrown] = useErrorBoundary(reportError);
  useEffect(() => {
    screen.load().then(
      (view) => setLoaded({ view }),
      (error) => setLoaded({ error }),
    );
  }, [screen]);
  if (thrown || loaded.error) {
    return failed(`This screen cannot be shown. ${thrown ?? loaded.error}`, () =>
      location.reload(),
    );
  }
  return loaded.view ? h(loaded.view, null) : loading("Loading");
}
