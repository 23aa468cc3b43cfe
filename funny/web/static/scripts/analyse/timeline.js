// The timeline chart, with the playhead and the selection on it.
import { fill } from "../content.js";
import { $ } from "../dom.js";
import { draw } from "../plotting.js";
import { job } from "./job.js";
import { lineAt } from "./lines.js";
import { video } from "./player.js";
import { choose } from "./selection.js";

const chart = () => $("#timeline .js-plotly-plot");

// Plotly has no public way to say where it put the plot after fitting the margins, so this
// function alone reads its private fields. Null until the chart is drawn.
function plotArea() {
  const { xaxis, _size: size } = chart()?._fullLayout ?? {};
  if (!xaxis?.l2p) return null;
  const toPixels = (time) => xaxis.l2p(time), toTime = (pixels) => xaxis.p2l(pixels);
  return { left: size.l, top: size.t, width: size.w, height: size.h, toPixels, toTime };
}

// The chart is redrawn in place, which keeps its zoom.
export async function showTimeline(html) {
  const fresh = Object.assign(document.createElement("div"), { innerHTML: html });
  if (chart() && fresh.querySelector(".chart")) {
    const { dataset, style } = fresh.querySelector(".chart");
    $("#timeline .legend").replaceWith(fresh.querySelector(".legend"));
    chart().dataset.figure = dataset.figure;
    chart().style.height = style.height;
    await draw($("#timeline"));
  } else {
    await fill($("#timeline"), html);
    chart()?.on?.("plotly_afterplot", drawMarkers);
  }
  drawMarkers();
}

function overlay(id, from, to) {
  const area = plotArea();
  const element = $(`#${id}`) ?? chart().appendChild(Object.assign(document.createElement("div"), { id }));
  const [left, right] = [from, to].map(area.toPixels);
  const start = Math.max(0, left), width = Math.min(area.width, right) - start;
  element.style.cssText = width >= 0
    ? `left:${area.left + start}px;width:${width}px;top:${area.top}px;height:${area.height}px`
    : "display:none";
}

export function drawMarkers() {
  if (!plotArea()) return;
  const time = video()?.currentTime ?? job.time;
  const line = job.spans?.[job.selected];
  overlay("selection", line?.start ?? -2, line?.end ?? -1);
  overlay("playhead", time, time);
}

// `height` is a share of the plot's, from its bottom.
function isInHeardLane(height) {
  const axis = chart().data.find(({ name }) => name === "Heard laugh")?.yaxis;
  return Boolean(axis) && height >= chart().layout[axis.replace("y", "yaxis")].domain[0];
}

// Plotly reports clicks on marks only, and a click anywhere on the chart should seek.
let pressed = null;
addEventListener("pointerdown", (event) => {
  pressed = chart()?.contains(event.target) && event.button === 0 ? event.clientX : null;
}, true);
addEventListener("pointerup", (event) => {
  if (pressed === null || Math.abs(event.clientX - pressed) > 5) return;
  const area = plotArea();
  if (!area) return;
  const box = chart().querySelector("svg").getBoundingClientRect();
  const x = event.clientX - box.left - area.left, height = 1 - (event.clientY - box.top - area.top) / area.height;
  const time = Math.max(0, area.toTime(Math.min(Math.max(x, 0), area.width)));
  choose(lineAt(time, { laughFirst: isInHeardLane(height) }), time);
}, true);
