"""Two ways to label a recording's lines: by its laughs, or by a file of labels."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from funny.core.credit import credit_lines
from funny.core.errors import BadInput, LimitExceeded
from funny.core.passages import context_of
from funny.core.progress import track
from funny.core.records import Laugh, Line, Request
from funny.corpora.segments import Segment
from funny.files.folders import beside, recordings_in
from funny.pipeline.listener import Listener
from funny.runtime.downloads import digest
from funny.scoring.encoders import Encoders
from funny.scoring.windows import WINDOW_SECONDS, last_word_end
from funny.text.inputs import SUBTITLE_ENDINGS, read_texts
from funny.training.fusion.examples import Example
from funny.training.fusion.extraction import extract

MIN_TAIL_SECONDS = 0.6  # of recording after a line; with less, a laugh might have been cut off

log = logging.getLogger(__name__)

LabelledLines = list[tuple[Line, Example]]


def from_folder(folder: Path, encoders: Encoders) -> list[Example]:
    """Episodes with a laugh track. A copy of another file counts once."""
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder.")
    if not (files := recordings_in(folder)):
        raise BadInput(f"{folder} holds no video or audio files.")

    def episode(file: Path) -> list[Example]:
        request = Request(file, subtitles=beside(file, SUBTITLE_ENDINGS))
        examples = extract(request, by_laughter, "laughter", encoders)
        if not any(example.label for example in examples):
            raise BadInput("No audience laughter was heard in it.")
        # Without the ending, so that an episode kept as both MP4 and MKV stays in one split.
        name = file.relative_to(folder).with_suffix("").as_posix()
        return [replace(example, group=name) for example in examples]

    return _each(sorted({digest([file]): file for file in reversed(files)}.values()), episode)


def from_segments(segments: Sequence[Segment], encoders: Encoders) -> list[Example]:
    by_file = defaultdict(list)
    for segment in segments:
        by_file[segment.file].append(segment)
    words_only = by_file.pop(None, [])
    if words_only and by_file:
        log.warning(
            "%d of %d labels have no recording; their words alone are used.",
            len(words_only),
            len(segments),
        )

    def recording(file: Path) -> list[Example]:
        key = repr([replace(segment, file=None) for segment in by_file[file]])
        return extract(Request(file), partial(_by_segments, by_file[file]), key, encoders)

    files = [file for file in by_file if file]
    return [_example(s, s.text or "", s.context) for s in words_only] + _each(files, recording)


def by_laughter(listener: Listener, laughs: Sequence[Laugh] | None = None) -> LabelledLines:
    """By the laughs that the detector heard, or by those given.

    Only spoken lines count: a silent stretch ends where a laugh starts, and so gives it away.
    """
    lines, heard = listener.listen(), listener.heard
    ends = [last_word_end(line, heard) for line in lines]
    credited = credit_lines(lines, ends, heard.laughs if laughs is None else laughs, ends_only=True)
    spoken = [row for row in zip(lines, ends, credited, strict=True) if row[0].text]
    texts = [line.text for line, *_ in spoken]
    return [
        (line, Example("", seconds > 0, texts[index], context_of(texts, index), seconds or None))
        for index, (line, end, seconds) in enumerate(spoken)
        if end + MIN_TAIL_SECONDS <= listener.recording.duration
    ]


def _by_segments(segments: Sequence[Segment], listener: Listener) -> LabelledLines:
    list(listener.hear())
    duration, labelled = listener.recording.duration, []
    untold = any(segment.text is None for segment in segments)
    steps = listener.find_lines(read_texts(listener.request)) if untold else ()
    lines = [line for _, found in steps for line in found]
    for segment in segments:
        end = min(duration, segment.end or duration)
        if segment.start >= duration:
            raise BadInput(
                f"A label starts at {segment.start:g} s, after its end at {duration:g} s."
            )
        text, context = segment.text, list(segment.context)
        if text is None:
            # A line that runs on past the end would tell the model what comes after.
            said = [x for x in lines if end - 4 * WINDOW_SECONDS < x.end <= end + 0.3]
            text = said.pop().text if said and said[-1].end > segment.start else ""
            context = [line.text for line in said]
        labelled.append((Line(segment.start, end, text), _example(segment, text, context)))
    return labelled


def _example(segment: Segment, text: str, context: Sequence[str]) -> Example:
    return Example(segment.group, segment.label, text, context, split=segment.split or "train")


def _each(files: Iterable[Path], read: Callable[[Path], list[Example]]) -> list[Example]:
    examples = []
    for file in track(files, "Cutting windows"):
        try:
            examples += read(file)
        except (BadInput, LimitExceeded) as error:
            log.warning("Skipped %s. %s", file, error)
    return examples
