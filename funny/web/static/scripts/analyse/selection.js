// The selected moment, which the player, the timeline and the lines all follow.
import { load } from "../content.js";
import { $, on } from "../dom.js";
import { job } from "./job.js";
import { lineAt, lineOf, markSelected, reveal } from "./lines.js";
import { video } from "./player.js";
import { drawMarkers } from "./timeline.js";
import { explainSelected } from "./why.js";

// What the visitor does: the player goes there too. `index` is null until there are lines.
export function choose(index, time = lineOf(index).start) {
  Object.assign(job, { chosen: true, time });
  if (video()) video().currentTime = time;
  if (index !== null) select(index, { byVisitor: true });
  drawMarkers();
}

// For a link to a line, which may come before the lines do.
export function chooseWhenShown(index = job.wanted) {
  job.wanted = job.items[index] ? null : index;
  if (job.items[index]) choose(index);
}

export function select(index, { byVisitor = false } = {}) {
  const moved = index !== job.selected || !job.shown.moment;
  job.selected = index;
  markSelected();
  if (moved) reveal(index);
  const content = `${index} ${Boolean(video())} ${lineOf(index).markup}`;
  if (job.shown.moment !== content) load($("#moment"), `jobs/${job.token}/moments/${index}`);
  job.shown.moment = content;
  explainSelected({ byVisitor });
  drawMarkers();
}

on("click", "#result [data-seek]", ({ dataset }) => {
  const time = Number(dataset.seek);
  choose(lineAt(time, { laughFirst: "laugh" in dataset }), time);
});
