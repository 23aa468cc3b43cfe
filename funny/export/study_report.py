"""A study as tables for the terminal, and as one HTML file with charts."""

from collections.abc import Sequence

import numpy as np

from funny.amusement.study import Decoded, Study
from funny.core.figures import Table
from funny.display import charts, offline


def tables(study: Study) -> list[Table]:
    def table(title: str, results: Sequence[Decoded]) -> Table:
        columns = ("bin", "trials", "accuracy", "threshold", "p")
        return Table(title, [{name: getattr(r, name) for name in columns} for r in results])

    importances = Table(
        "Feature importances", [{"bin": r.bin, **r.importances} for r in study.bins]
    )
    found = [table("Balanced accuracy", study.bins), importances]
    if study.carry_over:
        title = "Carry-over: the trial before, from this trial's face"
        found.append(table(title, study.carry_over))
    return found


def to_html(study: Study, title: str) -> str:
    best = max(study.bins, key=lambda result: result.accuracy)
    counts = np.array(best.confusion)
    shares = (counts / np.maximum(1, counts.sum(1, keepdims=True))).round(3).tolist()
    confusion = charts.heat_map(
        shares,
        study.classes,
        study.classes,
        ("decoded", "true"),
        zmin=0,
        zmax=1,
        texttemplate="%{z:.0%}",
    )
    drawn = [
        _over_time(study.bins, study),
        _importances(study.bins),
        _over_time(study.carry_over, study),
    ]
    return offline.document(
        "offline/study.html",
        title,
        study=study,
        charted=zip(tables(study), drawn, strict=False),
        best=best,
        confusion=confusion,
    )


def _bars(
    name: str, results: Sequence[Decoded], values: Sequence[float], colour: str
) -> charts.Trace:
    across = [charts.plain(result.bin) for result in results]
    return {"type": "bar", "name": name, "x": across, "y": values, "marker": {"color": colour}}


def _over_time(results: Sequence[Decoded], study: Study) -> charts.Figure:
    levels = {"dot": 1 / len(study.classes), "dash": results[0].threshold if results else 0}
    lines = [
        {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": level, "y1": level}
        | {"line": {"dash": dash, "color": "#8c8278"}, "name": name, "showlegend": True}
        for (dash, level), name in zip(levels.items(), ("Chance", "Threshold"), strict=True)
    ]
    bars = _bars("Accuracy", results, [result.accuracy for result in results], charts.SERIES[2])
    axes = {"xaxis": {"type": "category"}, "yaxis": {"range": [0, 1], "tickformat": ".0%"}}
    return charts.figure([bars], 260, shapes=lines, showlegend=True, **axes)


def _importances(results: Sequence[Decoded]) -> charts.Figure:
    traces = [
        _bars(
            name,
            results,
            [r.importances[name] for r in results],
            charts.SERIES[n % len(charts.SERIES)],
        )
        for n, name in enumerate(results[0].importances)
    ]
    return charts.figure(traces, 260, showlegend=True, xaxis={"type": "category"})
