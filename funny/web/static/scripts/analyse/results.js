// Puts the open result's parts into their elements.
import { fill } from "../content.js";
import { $, $$ } from "../dom.js";
import { clearProblems } from "../problems.js";
import { job } from "./job.js";
import { arrange, showLines } from "./lines.js";
import { addCaptions } from "./player.js";
import { chooseWhenShown, select } from "./selection.js";
import { showTimeline } from "./timeline.js";

// A result keeps its selection, its rows and whatever was typed, for when it is opened again.
const untouched = () => ({ selected: null, chosen: false, time: 0, view: "order", search: "", items: [], tried: new Map() });

export function clear() {
  $("#results").hidden = $("#cancel").hidden = $("#delete").hidden = $("#rename").hidden = true;
  $("#again").hidden = !job.inputs;
  clearProblems($("#result"));
  for (const part of $$("#result [data-part]")) fill(part, "");
  if (!job.token) return;
  Object.assign(job, untouched(), { ...job }, { shownVersion: -1, shown: {} });
  $("#search").value = job.search;
}

export function show({ parts, version, finished, best, laughs, can_reword }) {
  if (parts.timeline) $("#results").hidden = false;
  $("#cancel").hidden = finished;
  $("#delete").hidden = !finished;
  $("#transcript").classList.toggle("editable", finished);
  Object.assign(job, { laughs, canReword: can_reword });
  for (const [id, html] of Object.entries(parts)) {
    if (job.shown[id] === html) continue; // Filling again would restart the player.
    job.shown[id] = html;
    if (id === "timeline") showTimeline(html);
    else if (id === "lines") showLines(html);
    else fill($(`#${id}`), html);
  }
  if (version === job.shownVersion) return;
  job.shownVersion = version;
  arrange();
  chooseWhenShown();
  const index = job.chosen ? job.selected : best;
  if (job.items[index]) select(index);
  addCaptions();
}
