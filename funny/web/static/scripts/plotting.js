// Loads Plotly once, and draws charts with it.
import { drawCharts } from "./charts.js";

let plotly = null;

export const loadPlotly = () => (plotly ??= new Promise((onload, onerror) =>
  document.head.append(Object.assign(document.createElement("script"), { src: "ui/plotly.js", onload, onerror }))));

export async function draw(element) {
  if (!element.querySelector("[data-figure]")) return;
  await loadPlotly();
  await drawCharts(element);
}

export function discardCharts(element) {
  for (const chart of element.querySelectorAll(".js-plotly-plot")) Plotly.purge(chart);
}
