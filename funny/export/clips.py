"""Jokes cut out of a recording, as one reel or as a ZIP of separate clips."""

import re
import threading
import unicodedata
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from funny.core import intervals, selection
from funny.core.errors import BadInput
from funny.core.intervals import Span
from funny.core.records import Analysis
from funny.core.selection import Selection
from funny.export import cues
from funny.media.captions import Caption
from funny.media.child import Child
from funny.media.framing import SHAPES, Shape

CAPTION_CHARACTERS = 60  # two rows of a wide picture, or three of a tall one
LINGER_SECONDS = 1  # after a caption's last word
NAME_WORDS = 6


@dataclass(frozen=True)
class ClipOptions:
    selection: Selection = field(default_factory=Selection)
    shape: Shape = "original"
    captions: bool = True

    def __post_init__(self) -> None:
        if self.shape not in SHAPES:
            raise BadInput(f"The shape must be one of {', '.join(SHAPES)}.")


def write(
    analysis: Analysis,
    source: Path,
    target: Path,
    options: ClipOptions,
    *,
    separate: bool,
    picture: bool,
) -> None:
    """`source` is a preview, or a recording that `can_cut` has passed."""
    spans = selection.spans(analysis, options.selection, separate=separate)
    order: dict[str, Any] = {
        "source": str(source.resolve()),
        "shape": options.shape if picture else None,
        "captions": captions(analysis, spans) if picture and options.captions else [],
    }
    if not separate:
        Child("cut", threading.Event(), **order, outputs={str(target.resolve()): spans}).wait()
        return
    ending = ".mp4" if picture else ".m4a"
    with TemporaryDirectory(prefix=".clips-", dir=target.resolve().parent) as folder:
        files = [
            Path(folder, _name(analysis, number, span) + ending)
            for number, span in enumerate(spans, 1)
        ]
        outputs = {str(file): [span] for file, span in zip(files, spans, strict=True)}
        Child("cut", threading.Event(), **order, outputs=outputs).wait()
        with zipfile.ZipFile(target, "w") as archive:
            for file in files:
                archive.write(file, file.name)


def can_cut(recording: Path) -> bool:
    """Whether clips can be cut straight from it, which saves converting all of it first."""
    return Child("can_cut", threading.Event(), path=str(recording.resolve())).wait()["can_cut"]


def captions(analysis: Analysis, spans: Sequence[Span]) -> list[Caption]:
    spans = intervals.join(spans)
    pieces = (
        piece
        for moment in analysis.moments
        if intervals.touching(spans, moment.start, moment.end)
        for piece in cues.split(cues.timed_words(moment), lambda t: len(t) <= CAPTION_CHARACTERS)
    )
    found = (
        Caption(
            [w.text for w in piece],
            [w.start for w in piece],
            piece[-1].end,
            piece[-1].end + LINGER_SECONDS,
        )
        for piece in pieces
    )
    return sorted(found, key=lambda caption: caption.starts[0])


def _name(analysis: Analysis, number: int, span: Span) -> str:
    """Its number and first words, in letters that every file system takes."""
    spoken = (m.text for m in analysis.moments if m.speech and span[0] <= m.start < span[1])
    letters = unicodedata.normalize("NFKD", next(spoken, "").lower())
    words = re.sub(r"[^a-z0-9\s]", "", letters).split()
    return "-".join([f"{number:02}", *words[:NAME_WORDS]])[:60]
