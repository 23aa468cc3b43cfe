"""A writer's drafts, scored as text. Each is read alone, so that none is context for another."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from funny.core.errors import BadInput, LimitExceeded
from funny.core.records import Request
from funny.media.recording import temporary_workspace
from funny.text.captions import spoken_text

MAX_DRAFTS = 200
MAX_CHARACTERS = 2000  # of a joke, a set-up or a punchline


@dataclass(frozen=True)
class Draft:
    text: str  # as it was given
    score: float  # the chance of a laugh after its last line
    rank: int  # 1 is the best; equal scores share a rank


def split_jokes(text: str) -> list[str]:
    """Blank lines separate jokes. Where there are none, each line is a joke."""
    lines = [line.strip() for line in text.strip().splitlines()]
    if all(lines):
        return lines
    return re.split(r"\n{2,}", "\n".join(lines))


def score_jokes(
    jokes: Sequence[str],
    cancel: threading.Event | None = None,
    step: Callable[[], None] = lambda: None,
) -> list[Draft]:
    """In the order given. `step` is called between two jokes."""
    _check(jokes, "joke")
    return _ranked(jokes, _scores(jokes, cancel, step))


def score_punchlines(
    set_up: str,
    punchlines: Sequence[str],
    cancel: threading.Event | None = None,
    step: Callable[[], None] = lambda: None,
) -> list[Draft]:
    """Each punchline straight after the set-up, in the order given."""
    _check([set_up], "set-up")
    _check(punchlines, "punchline")
    jokes = [f"{set_up.strip()}\n{punchline.strip()}" for punchline in punchlines]
    return _ranked(punchlines, _scores(jokes, cancel, step))


def _check(texts: Sequence[str], kind: str) -> None:
    if isinstance(texts, str):
        raise BadInput(f"Give the {kind}s as a list, not as one text.")
    if not texts:
        raise BadInput(f"Give at least one {kind}.")
    if len(texts) > MAX_DRAFTS:
        raise LimitExceeded(f"At most {MAX_DRAFTS} {kind}s can be scored at once.")
    for number, text in enumerate(texts, 1):
        name = f"The {kind}" if len(texts) == 1 else f"{kind.capitalize()} {number}"
        if len(text) > MAX_CHARACTERS:
            raise LimitExceeded(f"{name} is longer than {MAX_CHARACTERS:,} characters.")
        if not spoken_text(text):
            raise BadInput(f"{name} holds no spoken words.")


def _scores(
    jokes: Sequence[str], cancel: threading.Event | None, step: Callable[[], None]
) -> list[float]:
    from funny.pipeline import analysing  # It takes seconds to import, so the checks come first.

    with temporary_workspace() as workspace:
        workspace = replace(workspace, cancel=cancel or workspace.cancel)
        scores: list[float] = []
        for joke in jokes:
            if scores:
                step()
            clip = analysing.analyze_in(workspace, Request.of_text(joke))
            scores.append(clip.analysis.moments[-1].score)
        return scores


def _ranked(texts: Sequence[str], scores: Sequence[float]) -> list[Draft]:
    best_first = sorted(scores, reverse=True)
    return [
        Draft(text, score, best_first.index(score) + 1)
        for text, score in zip(texts, scores, strict=True)
    ]
