import { heading } from "app/base/widgets.js";

export function TableScreen() {
  return heading("Table");
}
