import { heading } from "app/base/widgets.js";

export function ComposeScreen() {
  return heading("Compose");
}
