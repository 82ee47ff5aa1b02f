import { heading } from "app/base/widgets.js";

export function EntitiesScreen() {
  return heading("Entities");
}
