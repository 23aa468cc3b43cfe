// Puts a job's parts into their elements.
import { fill } from "../content.js";
import { $ } from "../dom.js";
import { job } from "./job.js";
import { showLines } from "./lines.js";
import { addCaptions } from "./player.js";
import { select } from "./selection.js";
import { showTimeline } from "./timeline.js";

export function show({ parts, version, finished, best }) {
  const first = $("#results").hidden && parts.heading;
  if (first) $("#results").hidden = false;
  $("#cancel").hidden = finished;
  for (const [id, html] of Object.entries(parts)) {
    if (job.shown[id] === html) continue; // Filling again would restart the player.
    job.shown[id] = html;
    if (id === "timeline") showTimeline(html);
    else if (id === "transcript") showLines(html);
    else fill($(`#${id}`), html);
  }
  if (first) $("#status").scrollIntoView();
  if (version === job.version) return;
  Object.assign(job, { version, finished });
  const index = job.chosen ? job.selected : best;
  if (index !== null) select(index);
  addCaptions();
}
