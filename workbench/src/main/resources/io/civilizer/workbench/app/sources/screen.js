import { heading } from "app/base/widgets.js";

export function SourcesScreen() {
  return heading("Sources");
}
