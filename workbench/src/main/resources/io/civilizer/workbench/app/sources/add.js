/** Adds a source. Its location may hold a password, so it stays in its field and goes only to the server. */
import { refresh, tell } from "app/base/actions.js";
import { count } from "app/base/format.js";
import {
  button,
  classes,
  code,
  dd,
  details,
  div,
  dl,
  dt,
  form,
  input,
  label,
  p,
  summary,
  textarea,
} from "app/base/html.js";
import { call, Failure } from "app/base/server.js";
import { failed } from "app/base/states.js";
import { indexOf, running, startIndex } from "app/sources/indexing.js";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const FORMS = [
  ["Folder or file", "~/exports"],
  ["PostgreSQL", "postgresql://user:password@host/database"],
  ["MongoDB", "mongodb://user:password@host/database"],
  ["Others", "jdbc:sqlite:~/shop.db"],
];
const BUILT_IN = ["linkage", "workspace", "information_schema", "pg_catalog"];

/**
 * The last part of a path, or a URL's database. A text of any other form may have its password
 * anywhere, and gives no name.
 * @param {string} location
 * @param {string[]} taken
 */
function suggestedName(location, taken) {
  const last =
    location.match(/^[\w+:]+:\/\/(?:[^/?;]*@)?[\w.,-]+(?::\d+)?\/([\w-]+)(?:[?;][^@]*)?$/) ??
    location.match(/^(?:jdbc:(?:sqlite|duckdb):|[A-Z]:\\)?(?:[^:@=]*[/\\])?([^:@=/\\]+)[/\\]?$/);
  const stem = (last?.[1] ?? "")
    .replace(/(?<=.)\.\w+(\.gz)?$/, "")
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "_")
    .replace(/^_|_$/g, "")
    .replace(/^\d/, "data_$&");
  const used = [...BUILT_IN, ...taken.map((name) => name.toLowerCase())];
  let name = stem;
  for (let next = 2; used.includes(name); next++) {
    name = `${stem}_${next}`;
  }
  return name;
}

/**
 * Also while it is half typed: what follows "//name:" is a password until it proves to be a port.
 * @param {string} location
 */
function mayHoldPassword(location) {
  return /\/\/[^/]*:(?!\d+[/;?,])|^\w\w+:.*[:/][^/].*@|(password|pwd|secret|token|key)\w*=/i.test(
    location,
  );
}

/** @param {string} text a KEY=VALUE on each line */
function optionsOf(text) {
  const pairs = text.split("\n").flatMap((line, at) => {
    const [, key, value] = line.match(/^\s*([\w.-]+)\s*=(.*)$/) ?? [];
    if (key === undefined && line.trim()) {
      const message = `Line ${at + 1} of the options is not KEY=VALUE. Write it as in delimiter=;`;
      throw new Failure({ message, state: "22023" });
    }
    return key === undefined ? [] : [[key, value]];
  });
  return Object.fromEntries(pairs);
}

/** @param {{ taken: string[], onAdded: () => void }} props */
export function AddSource({ taken, onAdded }) {
  const first = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [suggested, setSuggested] = useState("");
  const [typedName, setTypedName] = useState(/** @type {string | null} */ (null));
  const [hasPassword, setHasPassword] = useState(false);
  const [isShown, setShown] = useState(false);
  const [error, setError] = useState("");
  const [isBusy, setBusy] = useState(false);
  const name = typedName ?? suggested;
  // After a dialog around it has opened.
  useLayoutEffect(() => queueMicrotask(() => first.current?.focus()), []);

  /** @param {SubmitEvent & { currentTarget: HTMLFormElement }} event */
  const onSubmit = async (event) => {
    event.preventDefault();
    if (isBusy) {
      return;
    }
    const fields = new FormData(event.currentTarget);
    setBusy(true);
    setError("");
    try {
      /** @type {{ tables: number }} */
      const { tables } = await call("add-source", {
        name,
        location: first.current?.value.trim(),
        options: optionsOf(String(fields.get("options"))),
      });
      tell(
        tables === 0
          ? { tone: "warning", text: `Added ${name}, with no tables. Check its location.` }
          : { tone: "good", text: `Added ${name}, with ${count(tables, "table")}.` },
      );
      refresh();
      onAdded();
      if (fields.has("index") && !running.value) {
        startIndex(indexOf(name));
      }
    } catch (thrown) {
      setError(Failure.of(thrown).message);
    } finally {
      setBusy(false);
    }
  };
  return form(
    // With these a browser neither remembers the location nor sends it to a spelling service.
    { class: "sources-form stack", autocomplete: "off", spellcheck: false, onSubmit },
    label(
      {},
      "Location",
      input({
        ref: first,
        class: classes(hasPassword && !isShown && "sources-masked"),
        required: true,
        placeholder: "A path on this machine, or a database's URL",
        onInput: (event) => {
          const location = event.currentTarget.value.trim();
          setSuggested(suggestedName(location, taken));
          setHasPassword(mayHoldPassword(location));
        },
      }),
    ),
    hasPassword &&
      label(
        { class: "sources-show row muted" },
        input({ type: "checkbox", checked: isShown, onChange: () => setShown(!isShown) }),
        "Show it, with its password",
      ),
    dl(
      { class: "muted" },
      FORMS.map(([kind, example]) => [dt({}, kind), dd({}, code({}, example))]),
    ),
    label(
      {},
      "Name in SQL",
      input({
        required: true,
        value: name,
        onInput: (event) => setTypedName(event.currentTarget.value),
      }),
    ),
    details(
      {},
      summary({}, "Options"),
      label(
        { class: "muted" },
        "One KEY=VALUE a line",
        textarea({ name: "options", rows: 3, placeholder: "delimiter=;\nwritable=true" }),
      ),
    ),
    error && failed(error),
    p(
      { class: "muted" },
      "The data stays where it is. A URL's password is kept in a private file.",
    ),
    div(
      { class: "row" },
      label(
        { class: "row grow" },
        input({ type: "checkbox", name: "index", defaultChecked: true }),
        "Index it now",
      ),
      button({ type: "submit", class: "primary", "aria-busy": isBusy, "data-action": true }, "Add"),
    ),
  );
}
