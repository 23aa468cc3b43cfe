"""The whole pipeline, transcription included, against recordings with labelled laughs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from funny.core.credit import credited_seconds
from funny.core.intervals import Span
from funny.core.records import Laugh, Request
from funny.pipeline.listener import Listener
from funny.scoring.scorer import Scorer
from funny.scoring.windows import last_word_end
from funny.training.fusion import sources
from funny.training.fusion.examples import CONTEXT_LINES, Example
from funny.training.fusion.extraction import extract
from funny.training.fusion.labelling import LabelledLines
from funny.training.laughter.own_labels import read_folder


def transcribed_lines(folder: Path, scorer: Scorer) -> list[Example]:
    examples = [
        replace(example, group=item.file.name)
        for item in read_folder(folder)
        for example in extract(
            Request(item.file), partial(_by_labels, item.laughs), repr(item.laughs), scorer.encoders
        )
    ]
    return sources.encoded(examples, scorer.encoders)


def _by_labels(laughs: Sequence[Span], listener: Listener) -> LabelledLines:
    """The windows are cut by what the detector heard, as in serving; the labels only judge."""
    lines = listener.listen()
    spans = [(line.start, last_word_end(line, listener.heard)) for line in lines]
    credited = credited_seconds(spans, [Laugh(start, end, 1) for start, end in laughs])
    texts = [line.text for line in lines]
    return [
        (line, Example("", s > 0, line.text, texts[max(0, i - CONTEXT_LINES) : i], s or None))
        for i, (line, s) in enumerate(zip(lines, credited, strict=True))
    ]
