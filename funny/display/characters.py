"""A ranking of characters, and their charts."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from funny.core.ranking import Character, Ranking
from funny.display import charts, markup
from funny.display.markup import COLOURS, escape

SHOWN = 15

Row = Mapping[str, Any]


def amount(character: Character, value: float) -> str:
    return f"{value:.1%}" if character.seconds_per_line is None else f"{value:.2f} s"


def ranking(ranked: Ranking, link: Callable[[Character], str] | None = None) -> str:
    cast = ranked.characters[:SHOWN]
    verdict = f'<p class="lead">{escape(ranked.verdict)}</p>'
    if not cast:
        return verdict
    top = max(character.value_interval[1] for character in cast) or 1
    several = len({character.show for character in cast}) > 1
    rows = []
    for one in cast:
        name = f'<a href="{link(one)}">{escape(one.name)}</a>' if link else escape(one.name)
        low, high = one.value_interval
        style = f"--value:{one.value / top:.1%};--low:{low / top:.1%};--high:{high / top:.1%}"
        rows.append(
            (
                name + f" <small>{escape(one.show)}</small>" * several,
                f"{one.lines:,}",
                f"<b>{amount(one, one.value)}</b> "
                f"<small>{amount(one, low)} to {amount(one, high)}</small>"
                f'<span class="range" style="{style}"></span>',
            )
        )
    table = markup.grid(("Character", "Lines", ranked.measure.capitalize()), rows, "ranking")
    return f"{verdict}{table}<small>{ranked.method}</small>"


def trends(cast: Sequence[Character], rows: Sequence[Row]) -> str:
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
    drawn = charts.figure(traces, 300, xaxis=across, yaxis=up, showlegend=True)
    return charts.chart(drawn, "Each character by season")


def set_ups(cast: Sequence[Character], rows: Sequence[Row]) -> str:
    names = list(dict.fromkeys(character.name for character in cast))
    laughs = {(row["set_up_by"], row["speaker"]): row["laughs"] for row in rows}
    drawn = charts.heat_map(
        [[laughs.get((before, speaker)) for speaker in names] for before in names],
        names,
        names,
        ("gets the laugh", "spoke before"),
        COLOURS["heard"],
        texttemplate="%{z:,}",
        hovertemplate="%{y} sets up %{x}: %{z:,} laughs<extra></extra>",
    )
    return charts.chart(drawn, "Laughs by who spoke before")
