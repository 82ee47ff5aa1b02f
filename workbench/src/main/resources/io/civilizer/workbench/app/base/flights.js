/** Parts of a screen often ask the same at once, and a browser has few connections to a host. */

/**
 * Lets those who want the same share one request, which is cancelled when the last has gone.
 * @template T
 */
export class Flights {
  /** @type {Map<string, { answer: Promise<T>, request: AbortController, waiting: number }>} */
  #open = new Map();

  /**
   * @param {string} key
   * @param {(signal: AbortSignal) => Promise<T>} start
   * @param {AbortSignal} [signal]
   */
  join(key, start, signal) {
    signal?.throwIfAborted();
    const known = this.#open.get(key);
    const request = known?.request ?? new AbortController();
    const flight = known ?? { answer: start(request.signal), request, waiting: 0 };
    const end = () => this.#open.get(key) === flight && this.#open.delete(key);
    const leave = () => {
      if (--flight.waiting === 0) {
        end();
        request.abort();
      }
    };
    this.#open.set(key, flight);
    flight.waiting++;
    signal?.addEventListener("abort", leave);
    return flight.answer.finally(() => {
      end();
      signal?.removeEventListener("abort", leave);
    });
  }
}
