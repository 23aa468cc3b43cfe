// The Scenes tab.
export { loadTab as open } from "../content.js";
