// Draws every figure under `root`. Plotly must be loaded.
export function drawCharts(root) {
  const drawn = [...root.querySelectorAll(".chart[data-figure]")].map((element) => {
    const { data, layout } = JSON.parse(element.dataset.figure);
    element.removeAttribute("data-figure");
    return Plotly.react(element, data, layout, { displayModeBar: false, responsive: true, showTips: false });
  });
  return Promise.all(drawn);
}
