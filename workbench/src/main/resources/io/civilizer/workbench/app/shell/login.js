import { button, code, div, form, h1, input, label, p } from "app/base/html.js";
import { icon } from "app/base/icons.js";
import { call, Failure, logIn, resume } from "app/base/server.js";
import { failed, loading } from "app/base/states.js";
import { useEffect, useState } from "preact/hooks";

/** Takes the key of `civilizer ui` out of the address, and so out of the browser's history. */
function takeKey() {
  const key = location.hash.match(/^#key=([\w-]+)$/)?.[1];
  if (key) {
    history.replaceState(null, "", location.pathname);
  }
  return key;
}

// A link that is pasted into an open page changes only the part after the #.
addEventListener("hashchange", () => location.hash.startsWith("#key=") && location.reload());

/** Gets in without asking, where it can. Else it gives what the server asks for. */
async function enter() {
  const key = takeKey();
  try {
    await resume();
    return null;
  } catch {
    /** @type {"password" | "key" | "none"} */
    const method = await call("login-method");
    if (method === "none" || (method === "key" && key)) {
      await logIn({ key });
      return null;
    }
    return method;
  }
}

export function Login() {
  const [method, setMethod] = useState(/** @type {"password" | "key" | null} */ (null));
  const [error, setError] = useState("");
  const fail = (/** @type {unknown} */ thrown) => setError(Failure.of(thrown).message);
  useEffect(() => {
    enter().then(setMethod, (thrown) => setError(Failure.of(thrown).message));
  }, []);

  /** @param {SubmitEvent & { currentTarget: HTMLFormElement }} event */
  const onSubmit = (event) => {
    event.preventDefault();
    setError("");
    const fields = new FormData(event.currentTarget);
    logIn({ user: String(fields.get("user")), password: String(fields.get("password")) }).catch(
      fail,
    );
  };
  if (!method && !error) {
    return loading("Connecting");
  }
  return div(
    { class: "login" },
    h1({}, icon("graph"), "Civilizer"),
    method === "key" &&
      p({}, "Open the link that ", code({}, "civilizer ui"), " has printed in your terminal."),
    method === "password" &&
      form(
        { class: "stack", onSubmit },
        label(
          {},
          "Name",
          input({ name: "user", autocomplete: "username", required: true, autofocus: true }),
        ),
        label(
          {},
          "Password",
          input({
            name: "password",
            type: "password",
            autocomplete: "current-password",
            required: true,
          }),
        ),
        button({ type: "submit", class: "primary" }, "Log in"),
      ),
    error && failed(error),
  );
}
