import { useLayoutEffect, useState } from "preact/hooks";

/**
 * A value that several components show.
 * @template T
 */
export class Shared {
  /** @type {Set<(value: T) => void>} */
  #listeners = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    for (const listener of this.#listeners) {
      listener(value);
    }
  }

  /** @param {(value: T) => void} listener */
  listen(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

/**
 * The present value. The component is drawn again when it changes.
 * @template T
 * @param {Shared<T>} shared
 */
export function useShared(shared) {
  const [, show] = useState(shared.value);
  useLayoutEffect(() => {
    show(() => shared.value);
    return shared.listen((value) => show(() => value));
  }, [shared]);
  return shared.value;
}
