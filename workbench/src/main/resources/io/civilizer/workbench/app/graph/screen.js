import { heading } from "app/base/widgets.js";

export function GraphScreen() {
  return heading("Search and graph");
}
