/** Takes up what others have decided, whenever the user comes back to the page. */
import { refresh } from "app/base/actions.js";
import { run } from "app/base/data.js";
import { sql } from "app/base/sql.js";
import { useEffect } from "preact/hooks";

function historyMark() {
  return run(sql`SELECT count(*), max(undone_at) FROM linkage.history`).then(
    (result) => JSON.stringify(result.rows),
    // The screen's own queries tell of a failure.
    () => null,
  );
}

export function useOthersActions() {
  useEffect(() => {
    /** @type {Promise<string | null> | undefined} */
    let left;
    const leave = () => {
      left = historyMark();
    };
    const comeBack = async () => {
      if (left && (await left) !== (await historyMark())) {
        refresh();
      }
    };
    addEventListener("blur", leave);
    addEventListener("focus", comeBack);
    return () => {
      removeEventListener("blur", leave);
      removeEventListener("focus", comeBack);
    };
  }, []);
}
