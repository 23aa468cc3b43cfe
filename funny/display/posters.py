"""What stands for a library clip until it is played."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

BARS = 46
LAUGH, SPEECH, SILENCE = 1.0, 0.45, 0.06  # heights

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Bar:
    height: float  # from 0 to 1
    is_laugh: bool
    is_chosen: bool


def second_of(line: Row) -> float:
    """The middle of a line, or near the start of a clip that is the whole line."""
    return 1 if line["end_seconds"] is None else (line["start_seconds"] + line["end_seconds"]) / 2


def sound_bars(lines: Sequence[Row], laughs: Sequence[Row], place: int | None) -> list[Bar]:
    """Speech and laughter over time, with the line at `place` and its laughs picked out."""
    timed = [row for row in (*laughs, *lines) if row["end_seconds"] is not None]
    end, bars = max((row["end_seconds"] for row in timed), default=0), []
    for number in range(BARS):
        time = end * (number + 0.5) / BARS
        row = next((r for r in timed if r["start_seconds"] <= time <= r["end_seconds"]), None)
        if row is None:
            bars.append(Bar(SILENCE, is_laugh=False, is_chosen=place is None))
            continue
        is_laugh = "text" not in row
        through = (time - row["start_seconds"]) / max(
            0.1, row["end_seconds"] - row["start_seconds"]
        )
        height = (LAUGH if is_laugh else SPEECH) * (0.35 + 0.65 * math.sin(math.pi * through))
        is_chosen = place is None or row["line_id"] == lines[place]["line_id"]
        bars.append(Bar(round(height, 2), is_laugh, is_chosen))
    return bars
