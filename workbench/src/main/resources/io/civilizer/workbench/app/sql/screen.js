import { heading } from "app/base/widgets.js";

export function SqlScreen() {
  return heading("SQL");
}
