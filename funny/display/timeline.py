"""The timeline chart: heard laughter, predicted scores and other tracks, one lane each."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from funny.core import summary
from funny.core.records import CURVE_RATE, Analysis, Moment
from funny.display import charts
from funny.display.charts import COLOURS, Figure, Trace

MAX_POINTS = 4000
LANE_PIXELS, SCORE_PIXELS, GAP_PIXELS = 40, 96, 12

Curve = Sequence[tuple[float, float | None]]


def legend(analysis: Analysis, smile: Curve = ()) -> dict[str, str]:
    keys = {"smile": "Smile detector: your face"} if smile else {}
    if analysis.laughter_curve:
        keys["heard"] = "Heard laughter"
    if analysis.applause:
        keys["applause"] = "Applause"
    keys["predicted"] = "Predicted chance of a laugh"
    if any(not m.speech and summary.is_predicted(m) for m in analysis.moments):
        keys["unchecked"] = "No words: unchecked"
    if not all(summary.is_predicted(m) for m in analysis.moments):
        keys["unpredicted"] = "No words: no prediction"
    if analysis.llm:
        keys["llm"] = "LLM’s chance of a yes"
    return keys


def figure(analysis: Analysis, smile: Curve = ()) -> Figure:
    lanes = {
        "LLM": [_llm(analysis.moments)] if analysis.llm else [],
        "": [_scores(analysis.moments, speech) for speech in (True, False)]
        + _unpredicted(analysis.moments),
        "heard": _heard(analysis) if analysis.laughter_curve else [],
        "smile": [smile_trace(smile)] if smile else [],
    }
    lanes = {name: traces for name, traces in lanes.items() if traces}
    sizes = [LANE_PIXELS if name else SCORE_PIXELS for name in lanes]
    total, bottom = sum(sizes) + GAP_PIXELS * (len(lanes) - 1), 0
    data, axes = list[Trace](), dict[str, Any]()
    for number, ((name, traces), size) in enumerate(zip(lanes.items(), sizes, strict=True), 1):
        suffix = str(number) if number > 1 else ""
        data += [trace | {"yaxis": f"y{suffix}"} for trace in traces]
        ticks = {"tickvals": [0.5], "ticktext": [name], "showgrid": False}
        axes[f"yaxis{suffix}"] = (
            charts.AXIS
            | {"range": [0, 1.04], "domain": [bottom / total, (bottom + size) / total]}
            | (ticks if name else {"tickvals": [0, 0.5, 1], "tickformat": ".0%"})
        )
        bottom += size + GAP_PIXELS
    duration = max(analysis.duration, smile[-1][0] if smile else 0)
    # A short clip needs no zoom, and without it a finger can scroll the page.
    zoom = "zoom" if duration > 120 else False
    across = time_axis(duration) | {"fixedrange": not zoom}
    return charts.figure(
        data, total + 32, xaxis=across, barmode="overlay", dragmode=zoom, uirevision=1, **axes
    )


def time_axis(duration: float) -> dict[str, Any]:
    """With `clock`, charts.js sets the ticks, and again at every zoom."""
    return {"range": [0, duration], "clock": True, "showgrid": False, "zeroline": False}


def smile_trace(smile: Curve) -> Trace:
    """A frame without a face leaves a gap."""
    return {
        "type": "scatter",
        "name": "Smile",
        "x": [time for time, _ in smile],
        "y": [chance for _, chance in smile],
        "mode": "lines",
        "line": {"color": COLOURS["smile"], "width": 2},
        "hovertemplate": "Smile: %{y:.0%}<extra></extra>",
    }


def bars(
    name: str, colour: str, marks: Sequence[tuple[float, float, float, str]], **marker: Any
) -> Trace:
    """A mark is a start, an end, a height and its hover text."""
    return {
        "type": "bar",
        "name": name,
        "x": [round((start + end) / 2, 3) for start, end, *_ in marks],
        "width": [round(max(0.05, 0.96 * (end - start)), 3) for start, end, *_ in marks],
        "y": [height for _, _, height, _ in marks],
        "marker": {"color": COLOURS[colour], "cornerradius": 3} | marker,
        "hovertext": [text for *_, text in marks],
        "hoverinfo": "text",
    }


def _heard(analysis: Analysis) -> list[Trace]:
    size = -(-len(analysis.laughter_curve) // MAX_POINTS)
    starts = np.arange(0, len(analysis.laughter_curve), size)
    marks = [(x.start, x.end, 1, f"Heard: {x.end - x.start:.1f} s") for x in analysis.laughs]
    curve = {
        "type": "scatter",
        "name": "Heard laughter",
        "x": (starts / CURVE_RATE).tolist(),
        "y": np.maximum.reduceat(analysis.laughter_curve, starts).tolist(),
        "mode": "lines",
        "line": {"color": COLOURS["heard"], "width": 1.5},
        "hoverinfo": "skip",
    }
    traces = [bars("Heard laugh", "heard", marks, opacity=0.4), curve]
    claps = [(x.start, x.end, 0.3, f"Applause: {x.end - x.start:.1f} s") for x in analysis.applause]
    return [*traces, bars("Applause", "applause", claps)] if claps else traces


def _scores(moments: Sequence[Moment], speech: bool) -> Trace:
    marks = [
        (m.start, m.end, m.score, f"Predicted: {m.score:.0%}<br>{charts.wrapped(summary.words(m))}")
        for m in moments
        if m.speech == speech and summary.is_predicted(m)
    ]
    if speech:
        return bars("Predicted", "predicted", marks)
    hatching = {"shape": "/", "size": 6, "fgcolor": COLOURS["predicted"], "bgcolor": charts.CLEAR}
    return bars("Predicted, no speech", "predicted", marks, pattern=hatching)


def _unpredicted(moments: Sequence[Moment]) -> list[Trace]:
    """Grey bands over the whole lane, so that no height reads as a score."""
    marks = [
        (m.start, m.end, 1.04, "No words, so no prediction")
        for m in moments
        if not summary.is_predicted(m)
    ]
    hatching = {"shape": "/", "size": 6, "fgcolor": "#8c8278", "bgcolor": charts.CLEAR}
    band = bars("No prediction", "predicted", marks, pattern=hatching, opacity=0.35)
    return [band] if marks else []


def _llm(moments: Sequence[Moment]) -> Trace:
    marks = [
        (m.start, m.end, m.llm_score, f"LLM: {m.llm_score:.0%}<br>{charts.wrapped(m.text)}")
        for m in moments
        if m.llm_score is not None
    ]
    return bars("LLM", "llm", marks)
