// Draws every figure under `root`. Plotly must be loaded.
export function drawCharts(root) {
  const drawn = [...root.querySelectorAll(".chart[data-figure]")].map(async (element) => {
    const { data, layout } = JSON.parse(element.dataset.figure);
    element.removeAttribute("data-figure");
    const { clock, ...xaxis } = layout.xaxis ?? {}, isNew = !element.layout;
    if (clock) layout.xaxis = { ...xaxis, ...clockTicks(element, xaxis.range) };
    await Plotly.react(element, data, layout, { displayModeBar: false, responsive: true, showTips: false });
    if (!clock || !element.layout) return;
    if (isNew) element.on("plotly_relayout", () => followZoom(element));
    await followZoom(element);
  });
  return Promise.all(drawn);
}

const TICK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1200, 3600]; // in seconds
const TICK_PIXELS = 64;

// An axis with `clock` holds seconds, and reads as a clock over whatever range is in sight.
function clockTicks(element, [start, end]) {
  const most = Math.max(4, Math.min(10, element.clientWidth / TICK_PIXELS));
  const step = TICK_STEPS.find((size) => (end - start) / size <= most) ?? Math.ceil((end - start) / most);
  const tickvals = [];
  for (let time = Math.ceil(Math.max(0, start) / step) * step; time <= end; time += step) tickvals.push(time);
  const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
  const minutes = (time) => (time < 3600 ? Math.floor(time / 60) : `${Math.floor(time / 3600)}:${two(time / 60)}`);
  return { tickvals, ticktext: tickvals.map((time) => `${minutes(time)}:${two(time)}`) };
}

async function followZoom(element) {
  const { range, tickvals } = element.layout.xaxis, ticks = clockTicks(element, range);
  if (String(ticks.tickvals) === String(tickvals)) return;
  await Plotly.relayout(element, { "xaxis.tickvals": ticks.tickvals, "xaxis.ticktext": ticks.ticktext });
}
