import { heading } from "app/base/widgets.js";

export function HistoryScreen() {
  return heading("History");
}
