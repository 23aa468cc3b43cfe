"""Comparisons, lists of jokes and a writer's drafts, in the terminal."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from funny.cli import output
from funny.core import jokes
from funny.core.compare import Comparison
from funny.core.records import Analysis
from funny.core.summary import clock, words
from funny.pipeline.drafts import Draft

NOT_TOLD = "-"
DRAFTS_CAVEAT = "The model reads the words alone, and is often wrong. Only an audience can tell."


def print_comparison(comparison: Comparison) -> None:
    nights = [f"Night {number}" for number in range(1, len(comparison.files) + 1)]
    totals = [
        [
            night,
            "" if summary.laughs is None else f"{summary.laughs_per_minute:.1f}",
            "" if summary.laughs is None else f"{summary.laugh_seconds_per_minute:.1f}",
            "" if summary.first_laugh is None else clock(summary.first_laugh),
            "" if summary.laughs is None else f"{summary.longest_gap:.0f} s",
            file,
        ]
        for night, file, summary in zip(nights, comparison.files, comparison.summaries, strict=True)
    ]
    header = ("", "Laughs a minute", "Laugh seconds a minute", "First laugh", "Longest gap", "File")
    output.print_result("The nights", header, totals, [""])
    rows = [
        [*(NOT_TOLD if s is None else f"{s:.1f} s" for s in joke.laugh_seconds), joke.text]
        for joke in comparison.jokes
    ]
    key = f"{NOT_TOLD} means that it was not told." if rows else "No joke was found."
    output.print_result(
        "Laughter after each joke", [*nights, "Joke"], rows, [key, *comparison.notes]
    )


def jokes_as_dict(analysis: Analysis) -> dict[str, Any]:
    listed = []
    for number, joke in enumerate(jokes.find(analysis), 1):
        punchline = analysis.moments[joke.punchline]
        heard = {"text": punchline.text, "laugh_seconds": punchline.heard_laugh_seconds}
        listed.append({"number": number} | asdict(joke) | heard | {"score": punchline.score})
    return {"jokes": listed}


def print_jokes(file: str, analysis: Analysis) -> None:
    rows = []
    for number, joke in enumerate(jokes.find(analysis), 1):
        punchline = analysis.moments[joke.punchline]
        heard = f"{punchline.heard_laugh_seconds:.1f} s" if punchline.heard_laugh_seconds else ""
        time = f"{clock(joke.start)}-{clock(joke.end)}"
        rows.append([str(number), time, f"{punchline.score:4.0%}", heard, words(punchline)])
    header = ("Joke", "Time", "Predicted", "Heard", "Punchline")
    output.print_result(file, header, rows, analysis.notes)


def print_drafts(title: str, kind: str, drafts: Sequence[Draft], as_json: bool) -> None:
    """Best first for a reader, and in the order given for a program."""
    if as_json:
        for draft in drafts:
            output.print_json(asdict(draft))
        return
    best_first = sorted(drafts, key=lambda draft: draft.rank)
    rows = [[str(draft.rank), f"{draft.score:4.0%}", draft.text] for draft in best_first]
    output.print_result(title, ("Rank", "Predicted", kind), rows, [DRAFTS_CAVEAT])
