"""The charts that open up one score: its attention, its sound and its embeddings."""

from collections.abc import Sequence

import numpy as np

from funny.core.records import Moment
from funny.display import charts
from funny.display.charts import COLOURS, Figure


def attention(modalities: Sequence[str], weights: np.ndarray) -> Figure:
    names = [f"{name} {modalities[:n].count(name) + 1}" for n, name in enumerate(modalities)]
    rows = weights.astype(float).round(3).tolist()
    return charts.heat_map(
        rows, names, names, ("looks at", "token"), zmin=0, zmax=float(weights.max())
    )


def sound(times: np.ndarray, hertz: np.ndarray, levels: np.ndarray, pitch: np.ndarray) -> Figure:
    seconds = times.astype(float).round(2).tolist()
    spectrogram = {
        "type": "heatmap",
        "x": seconds,
        "y": hertz.astype(int).tolist(),
        "z": levels.astype(int).tolist(),
        "colorscale": [[0, "rgba(47,143,224,0)"], [1, COLOURS["audio"]]],
        "zsmooth": "best",
        "showscale": False,
        "hoverinfo": "skip",
    }
    curve = {
        "type": "scatter",
        "x": seconds,
        "y": [None if np.isnan(value) else round(value) for value in pitch.tolist()],
        "mode": "markers",
        "marker": {"color": "#d1495b", "size": 4},
        "hovertemplate": "Pitch: %{y} Hz<extra></extra>",
    }
    up = {"type": "log", "tickvals": [100, 200, 500, 1000, 2000, 5000], "ticksuffix": " Hz"}
    up |= {"range": [np.log10(70), np.log10(hertz[-1])], "showgrid": False}  # type: ignore[dict-item]
    across = {"ticksuffix": " s", "showgrid": False, "range": [seconds[0], seconds[-1]]}
    return charts.figure([spectrogram, curve], 300, xaxis=across, yaxis=up)


def embeddings(points: Sequence[tuple[Moment, float, float]]) -> Figure:
    traces = []
    for laughed, colour in ((False, "#8c8278"), (True, COLOURS["heard"])):
        own = [point for point in points if bool(point[0].heard_laugh_seconds) == laughed]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": [round(x, 3) for _, x, _ in own],
                "y": [round(y, 3) for *_, y in own],
                "marker": {"color": colour, "size": 9, "opacity": 0.8},
                "hovertext": [charts.wrapped(m.text or "(no speech)") for m, *_ in own],
                "hoverinfo": "text",
            }
        )
    hidden, margin = {"showticklabels": False}, dict.fromkeys("lrtb", 4)
    return charts.figure(traces, 200, xaxis=hidden, yaxis=hidden, margin=margin)
