/** d3, with its type. Its build exports nothing and sets a global. */
import "d3/global";

export const d3 = /** @type {typeof import("d3")} */ (Reflect.get(globalThis, "d3"));
