// The Characters tab.
import { loadTab } from "../content.js";
import "../filters.js";

let isStale = false;

addEventListener("library-changed", () => (isStale = true));

export function open(tab) {
  const unchanged = tab.unchanged && !isStale;
  isStale = false;
  return loadTab({ ...tab, unchanged });
}
