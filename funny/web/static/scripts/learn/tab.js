// The Learn tab.
export { loadTab as open } from "../content.js";
