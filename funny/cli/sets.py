"""Comparisons, lists of jokes and a writer's drafts, in the terminal."""

from collections.abc import Sequence
from dataclasses import asdict

from funny.cli import output
from funny.core.compare import Comparison
from funny.core.summary import clock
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


def print_drafts(title: str, kind: str, drafts: Sequence[Draft], as_json: bool) -> None:
    """Best first for a reader, and in the order given for a program."""
    if as_json:
        for draft in drafts:
            output.print_json(asdict(draft))
        return
    best_first = sorted(drafts, key=lambda draft: draft.rank)
    rows = [[str(draft.rank), f"{draft.score:4.0%}", draft.text] for draft in best_first]
    output.print_result(title, ("Rank", "Predicted", kind), rows, [DRAFTS_CAVEAT])
