"""The charts of the Explore tab."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from funny.display import charts, timeline
from funny.display.charts import COLOURS, Figure

LAUGH_HEIGHT = -0.35  # Laughs hang below the scores.
KINDS = {
    True: ("Laugh", COLOURS["heard"]),
    False: ("No laugh", "#8c8278"),
    None: ("Other", "#c9c2ba"),
}

Row = Mapping[str, Any]
ByLabel = Counter[tuple[int, bool | None]]


def by_score(counts: ByLabel, bins: int) -> Figure | None:
    return _stacked({n: f"{100 * n // bins}%" for n in range(bins)}, counts)


def by_season(counts: ByLabel) -> Figure | None:
    return _stacked({season: str(season) for season in sorted({s for s, _ in counts})}, counts)


def episode_title(row: Row) -> str:
    if row["episode"] is None:
        return row["title"] or row["name"]
    return f"{row['series']} {row['season']}x{row['episode']:02}"


def is_timed(lines: Sequence[Row]) -> bool:
    return all(line["end_seconds"] is not None for line in lines)


def episode_timeline(lines: Sequence[Row], laughs: Sequence[Row], place: int) -> Figure | None:
    """By time where the lines have times, and otherwise by their order."""
    if all(line["laughed"] is None for line in lines):
        return None
    timed = is_timed(lines)
    spans = [
        (line["start_seconds"], line["end_seconds"]) if timed else (n, n + 1)
        for n, line in enumerate(lines)
    ]
    rows = [
        (start, end, line, charts.wrapped(line["text"]))
        for (start, end), line in zip(spans, lines, strict=True)
    ]
    heard = [(a, b, LAUGH_HEIGHT, text) for a, b, line, text in rows if line["laughed"]]
    if laughs:
        kinds = {True: "Non-verbal laugh", False: "Laugh"}
        heard = [
            (x["start_seconds"], x["end_seconds"], LAUGH_HEIGHT, kinds[x["line_id"] is None])
            for x in laughs
        ]
    scores = [(a, b, line["score"], text) for a, b, line, text in rows if line["score"] is not None]
    end = max(mark[1] for mark in [*spans, *heard])
    middle = sum(spans[place]) / 2
    here = {"type": "line", "x0": middle, "x1": middle, "y0": 0, "y1": 1, "yref": "paper"}
    return charts.figure(
        [timeline.bars("Laugh", "heard", heard), timeline.bars("Predicted", "predicted", scores)],
        150,
        barmode="overlay",
        xaxis=timeline.time_axis(end) if timed else {"range": [0, end], "showgrid": False},
        yaxis={"tickvals": [0, 0.5, 1], "tickformat": ".0%"},
        shapes=[here | {"line": {"color": "#d1495b"}}],
    )


def _stacked(names: Mapping[int, str], counts: ByLabel) -> Figure | None:
    if not counts or len(names) < 2:
        return None
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": list(names.values()),
            "y": [counts[key, label] for key in names],
            "marker": {"color": colour},
        }
        for label, (name, colour) in KINDS.items()
    ]
    return charts.figure(traces, 120, barmode="stack", xaxis={"type": "category"})
