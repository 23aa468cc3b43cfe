"""A checkpoint's stored figures, in words for the Learn tab. Any table may be missing."""

from collections.abc import Iterator, Sequence
from typing import Any

from funny.core.figures import Table

TEXT_TESTS = {
    "friends": "Friends",
    "seinfeld": "Seinfeld",
    "standup": "stand-up",
    "ted": "TED talks",
    "white-house": "White House speeches",
}
# The table, its comparison, and what that tests.
SENSES = (
    ("open-mic-gains", "audio + text over text", "In recorded stand-up, adding the sound"),
    (
        "clips-gains",
        "audio + vision + text over vision shuffled",
        "In clips of Friends, having the right picture and not a random one",
    ),
)

Rows = dict[tuple[str, Any], dict[str, Any]]  # by the table's key and the row's first cell


def in_words(tables: Sequence[Table]) -> list[str]:
    rows = _rows(tables)
    sentences = [*_ranking(rows), *_senses(rows), *_punchlines(rows)]
    return sentences or ["No figures of the standard tests are stored with this checkpoint."]


def second_figure(scoreboard: Table, tables: Sequence[Table]) -> str:
    """Why our model's AUC on an LLM scoreboard is not that of the whole test; empty if it is."""
    rows = _rows(tables)
    whole = rows.get((scoreboard.key.removeprefix("llm-"), "text"))
    part = rows.get((scoreboard.key, "ours, text"))
    if not whole or not part or None in (whole["auc"], part["auc"]):
        return ""
    if f"{whole['auc']:.3f}" == f"{part['auc']:.3f}":
        return ""
    return (
        f"Our model has {part['auc']:.3f} here, and {whole['auc']:.3f} (the {whole['auc']:.0%} "
        "above) on the whole test. The LLM is slow, so this table takes only a random sample of "
        "the test’s lines."
    )


def _rows(tables: Sequence[Table]) -> Rows:
    return {(table.key, next(iter(row.values()))): row for table in tables for row in table.rows}


def _ranking(rows: Rows) -> Iterator[str]:
    tests = {name: rows.get((key, "text"), {}) for key, name in TEXT_TESTS.items()}
    tests = {name: row for name, row in tests.items() if row.get("auc") is not None}
    words, heard = (rows.get(("recordings", name), {}) for name in ("text", "audio + text"))
    is_heard = words.get("auc") is not None and heard.get("auc") is not None
    if tests or is_heard:
        yield (
            "Take one line that got a laugh and one that did not, from material that the model "
            "never saw. How often it scores the first higher is its AUC; a coin would manage 50%."
        )
    if tests:
        each = ", ".join(f"{row['auc']:.0%} on {name}" for name, row in tests.items())
        yield f"From the words alone, it has {each}."
        worst = max(row["calibration_error"] for row in tests.values())
        yield (
            f"There, its chances are off by at most {100 * worst:.1f} points on "
            "average. On other material they can be off by much more."
        )
    if is_heard:
        yield (
            f"On recordings that it had to transcribe, it has {words['auc']:.0%} from the words, "
            f"and {heard['auc']:.0%} with the sound too."
        )


def _senses(rows: Rows) -> Iterator[str]:
    for key, comparison, change in SENSES:
        if not (row := rows.get((key, comparison))) or not row["interval"]:
            continue
        gain, (low, high) = 100 * row["auc_gain"], row["interval"]
        if not round(gain, 1):
            yield f"{change} makes no difference to the AUC."
            continue
        verdict = "which may be chance" if low <= 0 <= high else "which is more than chance"
        direction = "raises" if gain > 0 else "lowers"
        yield f"{change} {direction} the AUC by {abs(gain):.1f} points, {verdict}."
    if words := rows.get(("attention", "text")):
        yield (
            f"On real video, the words get {words['attention']:.0%} of the attention and have "
            f"{words['share_of_effect']:.0%} of the effect."
        )


def _punchlines(rows: Rows) -> Iterator[str]:
    flat, shuffled = (rows.get(("pairs", r)) for r in ("a flat answer", "its own words shuffled"))
    if flat and shuffled:
        yield (
            "In model-written jokes, the punchline beats a flat answer "
            f"{flat['punchline_wins']:.0%} of the time, and its own words shuffled "
            f"{shuffled['punchline_wins']:.0%} of the time."
        )
