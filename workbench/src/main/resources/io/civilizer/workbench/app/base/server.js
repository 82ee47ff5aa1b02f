/** Calls to the server, and who makes them. */
import { isReport } from "app/base/facts.js";
import { Shared } from "app/base/shared.js";

/**
 * @typedef {{ name: string, isOwner: boolean, isReadOnly: boolean, hasLogin: boolean, workspace: string }} Visitor
 * @typedef {{ message: string, state: string, position?: { line: number, column: number } }} Fault
 * @typedef {{ signal?: AbortSignal, onProgress?: (step: string) => void }} CallOptions
 */

/** In the storage of this origin, which no other port or host can read. */
const TOKEN = "civilizer.token";
const LOGIN_REFUSED = "28000";

export const visitor = new Shared(/** @type {Visitor | null} */ (null));

/** Whether to offer actions. The server decides whether to take them. */
export function mayAct() {
  return !isReport && visitor.value?.isReadOnly === false;
}

/** An error with its SQLSTATE. */
export class Failure extends Error {
  /** @param {Fault} fault */
  constructor(fault) {
    super(fault.message);
    this.state = fault.state;
    this.position = fault.position;
  }

  /** @param {unknown} thrown */
  static of(thrown) {
    return thrown instanceof Failure
      ? thrown
      : new Failure({ message: String(thrown), state: "XX000" });
  }
}

/**
 * Asks for one of `WorkbenchRoute`'s operations. To abort it cancels it on the server.
 * @template T
 * @param {string} operation
 * @param {object} request
 * @param {CallOptions} options
 * @returns {Promise<T>}
 */
export async function call(operation, request = {}, { signal, onProgress } = {}) {
  try {
    const response = await fetch(`workbench/api/${operation}`, {
      method: "POST",
      headers: {
        "Content-Type": "application/json",
        "Civilizer-Token": localStorage.getItem(TOKEN) ?? "",
      },
      body: JSON.stringify(request),
      signal,
    });
    /** @type {{ answer?: T, error?: Fault, progress?: string }} */
    let last = {};
    for await (const line of lines(response)) {
      last = JSON.parse(line);
      if (last.progress !== undefined) {
        onProgress?.(last.progress);
      }
    }
    if (last.error) {
      if (response.status === 403 && last.error.state === LOGIN_REFUSED) {
        visitor.set(null);
      }
      throw new Failure(last.error);
    } else if (last.answer !== undefined) {
      return last.answer;
    }
  } catch (thrown) {
    if (thrown instanceof Failure) {
      throw thrown;
    }
  }
  throw new Failure(
    signal?.aborted
      ? { message: "The statement was cancelled.", state: "57014" }
      : { message: "The server does not answer. Is it still running?", state: "08006" },
  );
}

/** @param {Response} response */
async function* lines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const parts = chunk.value.split("\n");
    parts[0] = rest + parts[0];
    rest = parts.pop() ?? "";
    yield* parts.filter(Boolean);
  }
  if (rest) {
    yield rest;
  }
}

/** Takes up the login that this browser has. */
export async function resume() {
  visitor.set(await call("visitor"));
}

/** @param {{ user?: string, password?: string, key?: string }} credentials */
export async function logIn(credentials) {
  localStorage.setItem(TOKEN, await call("login", credentials));
  await resume();
}

export async function logOut() {
  await call("logout");
  localStorage.removeItem(TOKEN);
  // The next person at this browser is to see nothing of this one's work.
  sessionStorage.clear();
  location.replace(location.pathname);
}
