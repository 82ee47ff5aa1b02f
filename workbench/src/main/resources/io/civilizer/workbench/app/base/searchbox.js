import { input } from "app/base/html.js";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const PAUSE_MILLIS = 250;

/**
 * A box that tells its text when the typing pauses, or at Enter.
 * @param {{ label: string, text: string, onSearch: (text: string) => void }} props
 */
export function SearchBox({ label, text, onSearch }) {
  const [typed, setTyped] = useState(text);
  const latest = useRef(onSearch);
  latest.current = onSearch;
  useLayoutEffect(() => setTyped(text), [text]);
  useLayoutEffect(() => {
    const timer = setTimeout(() => typed !== text && latest.current(typed), PAUSE_MILLIS);
    return () => clearTimeout(timer);
  }, [typed, text]);
  return input({
    type: "search",
    placeholder: label,
    "aria-label": label,
    value: typed,
    onInput: (event) => setTyped(event.currentTarget.value),
    onKeyDown: (event) => event.key === "Enter" && onSearch(typed),
  });
}
