// The selected moment, which the player, the timeline and the lines all follow.
import { fill, load } from "../content.js";
import { $, showError } from "../dom.js";
import { request } from "../requests.js";
import { job } from "./job.js";
import { lines } from "./lines.js";
import { video } from "./player.js";
import { drawMarkers } from "./timeline.js";

export function choose(line, time = Number(line.dataset.start)) {
  Object.assign(job, { chosen: true, time });
  if (video()) video().currentTime = time;
  if (line) select(Number(line.dataset.moment));
  drawMarkers();
}

export function select(index) {
  const moved = index !== job.selected;
  job.selected = index;
  // The list is one tab stop; the arrow keys move within it.
  for (const row of document.querySelectorAll("[data-moment]")) {
    const current = Number(row.dataset.moment) === index;
    row.setAttribute("aria-current", current);
    if (row.parentElement.id === "lines") row.tabIndex = current ? 0 : -1;
  }
  loadMoment();
  loadWhy();
  drawMarkers();
  const line = lines()[index], list = $("#lines");
  const hidden = line && (line.offsetTop < list.scrollTop ||
    line.offsetTop + line.offsetHeight > list.scrollTop + list.clientHeight);
  if (moved && hidden) list.scrollTop = line.offsetTop - list.clientHeight / 3;
}

async function loadMoment() {
  const mine = job, index = job.selected;
  const details = await request(`jobs/${job.token}/moments/${index}`)
    .then((reply) => reply.text()).catch((error) => error);
  if (mine !== job || index !== job.selected || details === job.details) return;
  job.details = details;
  details instanceof Error ? showError($("#moment"), details) : fill($("#moment"), details);
}

function loadWhy() {
  if (!$("#why-box").open || job.selected === null || job.why === job.selected) return;
  job.why = job.selected;
  load($("#why"), `jobs/${job.token}/moments/${job.selected}/why`);
}
addEventListener("toggle", ({ target }) => target.id === "why-box" && loadWhy(), true);
