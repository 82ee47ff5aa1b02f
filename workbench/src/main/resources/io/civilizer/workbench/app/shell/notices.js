/** @import { Notice } from "app/base/actions.js" */
import { notices, undo } from "app/base/actions.js";
import { div, p } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { useShared } from "app/base/shared.js";
import { ActionButton, iconButton } from "app/base/widgets.js";
import { h } from "preact";
import { useEffect } from "preact/hooks";

const GOOD_NEWS_MILLIS = 8000;

/** @param {Notice} notice */
function dismiss(notice) {
  notices.set(notices.value.filter((other) => other !== notice));
}

/** @param {Notice} notice */
function undoButton({ actionId }) {
  return actionId !== undefined && h(ActionButton, { run: () => undo(actionId) }, "Undo");
}

export function Notices() {
  const all = useShared(notices);
  const good = all.find((notice) => notice.tone === "good");
  useEffect(() => {
    const timer = setTimeout(() => good && dismiss(good), GOOD_NEWS_MILLIS);
    return () => clearTimeout(timer);
  }, [good]);
  return div(
    { class: "notices", role: "log", "aria-label": "Notices" },
    all.map((notice) =>
      div(
        { key: notice.text, class: `callout ${notice.tone}` },
        icon(notice.tone === "good" ? "check" : "warning"),
        p({}, notice.text),
        undoButton(notice),
        iconButton("close", "Dismiss", () => dismiss(notice)),
      ),
    ),
  );
}
