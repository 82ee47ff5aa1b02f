import { heading } from "app/base/widgets.js";

export function CleanScreen() {
  return heading("Clean");
}
