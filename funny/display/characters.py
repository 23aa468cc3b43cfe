"""The charts of the Characters tab."""

from collections.abc import Mapping, Sequence
from typing import Any

from funny.core.ranking import Character
from funny.display import charts
from funny.display.charts import COLOURS, Figure

Row = Mapping[str, Any]


def trends(cast: Sequence[Character], rows: Sequence[Row]) -> Figure | None:
    if len({row["season"] for row in rows}) < 2:
        return None
    by_rate = cast[0].seconds_per_line is None
    traces = []
    for one, colour in zip(cast, charts.SERIES, strict=False):
        own = [row for row in rows if (row["series"], row["speaker"]) == (one.show, one.name)]
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": charts.plain(one.name),
                "x": [row["season"] for row in own],
                "y": [row["rate" if by_rate else "seconds"] for row in own],
                "line": {"color": colour},
            }
        )
    across = {"title": {"text": "Season"}, "dtick": 1, "showgrid": False}
    up = {"tickformat": ".0%" if by_rate else ".2f"}
    return charts.figure(traces, 300, xaxis=across, yaxis=up, showlegend=True)


def set_ups(cast: Sequence[Character], rows: Sequence[Row]) -> Figure:
    names = list(dict.fromkeys(character.name for character in cast))
    laughs = {(row["set_up_by"], row["speaker"]): row["laughs"] for row in rows}
    return charts.heat_map(
        [[laughs.get((before, speaker)) for speaker in names] for before in names],
        names,
        names,
        ("gets the laugh", "spoke before"),
        COLOURS["heard"],
        texttemplate="%{z:,}",
        hovertemplate="%{y} sets up %{x}: %{z:,} laughs<extra></extra>",
    )
