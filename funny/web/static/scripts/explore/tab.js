// The Explore tab.
import "../filters.js";

export { loadTab as open } from "../content.js";
