import { useId, useState } from "preact/hooks";

/**
 * A box to type in, over a list of options. The focus stays in the box, and the arrows move.
 * @param {number} length how many options are shown
 */
export function useListBox(length) {
  const [place, setPlace] = useState(0);
  const id = useId();
  return {
    place,
    setPlace,
    box: /** @type {const} */ ({
      type: "text",
      role: "combobox",
      "aria-expanded": true,
      "aria-controls": id,
      "aria-activedescendant": place < length ? `${id}-${place}` : undefined,
    }),
    list: /** @type {const} */ ({ id, role: "listbox", tabIndex: -1 }),
    /** @param {number} at */
    option: (at) =>
      /** @type {const} */ ({ id: `${id}-${at}`, role: "option", "aria-selected": at === place }),
    /** @param {KeyboardEvent} event */
    move: (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step) {
        event.preventDefault();
        const next = Math.max(0, Math.min(length - 1, place + step));
        setPlace(next);
        document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
      }
    },
  };
}
