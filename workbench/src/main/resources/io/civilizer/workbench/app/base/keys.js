/** The letters that answer a question, and the guard that keeps them from one that nobody has seen. */
import { button, kbd } from "app/base/html.js";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Less than it takes to read a cell, and more than lies between the letters of a word. */
const GLANCE_MILLIS = 300;

/** @typedef {{ key: string, text: string, isPossible: boolean, run: () => void, kind?: "primary" | "quiet", changesNothing?: boolean }} Command */

/**
 * Whether the component has been on the screen for a glance with no key pressed. So keys that were
 * typed ahead never count, however many follow.
 * @param {unknown} turn another one starts the wait anew
 */
export function useSeen(turn = 0) {
  const [seenTurn, setSeen] = useState(/** @type {unknown} */ (null));
  const isSeen = seenTurn === turn;
  useLayoutEffect(() => {
    if (isSeen) {
      return;
    }
    let timer = 0;
    let frame = 0;
    const stop = () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
    const wait = () => {
      stop();
      frame = requestAnimationFrame(() => {
        timer = setTimeout(() => setSeen(turn), GLANCE_MILLIS);
      });
    };
    wait();
    addEventListener("keydown", wait);
    return () => {
      stop();
      removeEventListener("keydown", wait);
    };
  }, [isSeen, turn]);
  return isSeen;
}

/**
 * A button for each command. Its letter works too, wherever no text is being typed.
 * @param {{ commands: Command[] }} props
 */
export function Commands({ commands }) {
  const latest = useRef(commands);
  latest.current = commands;
  useLayoutEffect(() => {
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      const command = latest.current.find(({ key }) => key === event.key.toLowerCase());
      const isTaken =
        event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
      if (
        command?.isPossible &&
        !isTaken &&
        !event.repeat &&
        !(event.ctrlKey || event.metaKey || event.altKey)
      ) {
        event.preventDefault();
        command.run();
      }
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return commands.map(({ key, text, isPossible, run, kind, changesNothing }) =>
    button(
      {
        key,
        type: "button",
        class: kind,
        "data-action": changesNothing ? undefined : true,
        "aria-keyshortcuts": key,
        "aria-disabled": !isPossible,
        onClick: (event) => isPossible && event.detail < 2 && run(),
        onKeyDown: (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
      },
      kbd({ "aria-hidden": true }, key.toUpperCase()),
      text,
    ),
  );
}
