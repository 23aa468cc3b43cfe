"""Plotly figures as plain data, which the browser draws."""

import html
import textwrap
from collections.abc import Sequence
from typing import Any

# Each is legible on the light and on the dark background.
COLOURS = {
    "heard": "#e8960c",
    "applause": "#5b8c2a",
    "predicted": "#8563f0",
    "llm": "#7a8a99",
    "smile": "#12a5b0",
    "audio": "#2f8fe0",
    "vision": "#17a673",
    "text": "#e0568f",
}
GRID = "rgba(140,130,120,0.22)"
CLEAR = "rgba(0,0,0,0)"
SERIES = ("#8563f0", "#e8960c", "#12a5b0", "#d1495b", "#5b8c2a", "#7a8a99", "#b5651d", "#3d5af1")
AXIS = {"gridcolor": GRID, "zerolinecolor": GRID, "fixedrange": True, "automargin": True}
AXIS |= {"ticks": "", "ticklabelstandoff": 4}

Trace = dict[str, Any]
Figure = dict[str, Any]


def figure(traces: Sequence[Trace], height: int, **settings: Any) -> Figure:
    axes = {name: AXIS | settings.pop(name, {}) for name in ("xaxis", "yaxis")}
    style = {
        "height": height,
        "margin": {"l": 42, "r": 12, "t": 6, "b": 26},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "font": {"family": "system-ui, sans-serif", "size": 12},
        "showlegend": False,
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "#292524", "font": {"color": "#fff"}, "align": "left"},
        "dragmode": False,
    }
    return {"data": list(traces), "layout": style | axes | settings}


def plain(text: str) -> str:
    """Plotly reads tags in its text, and knows no entities for quotes."""
    return html.escape(text, quote=False)


def wrapped(text: str) -> str:
    return "<br>".join(map(plain, textwrap.wrap(text[:400], 36, max_lines=4)))


def heat_map(
    values: Sequence[Sequence[float | None]],
    columns: Sequence[str],
    rows: Sequence[str],
    titles: tuple[str, str],
    colour: str = COLOURS["predicted"],
    **options: Any,
) -> Figure:
    trace = {
        "type": "heatmap",
        "z": values,
        "x": list(map(plain, columns)),
        "y": list(map(plain, rows)),
        "colorscale": [[0, "rgba(140,130,120,0.08)"], [1, colour]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hoverongaps": False,
        "hovertemplate": "%{y}, %{x}: %{z:.0%}<extra></extra>",
    }
    across, down = (
        {"title": {"text": t, "standoff": 10}, "type": "category", "showgrid": False}
        for t in titles
    )
    return figure([trace | options], 300, xaxis=across, yaxis=down | {"autorange": "reversed"})
