"""Three ways to label a recording's lines: by its laugh track, a label file or the corpus."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from funny.core.credit import credited_seconds
from funny.core.errors import BadInput, LimitExceeded
from funny.core.progress import track
from funny.core.records import Line, Request
from funny.corpora.mustard import Place
from funny.corpora.segments import Segment
from funny.files.folders import beside, recordings_in
from funny.pipeline.listener import Listener
from funny.runtime.downloads import digest
from funny.scoring.encoders import Encoders
from funny.scoring.windows import WINDOW_SECONDS, last_word_end, silent_stretches
from funny.text.inputs import SUBTITLE_ENDINGS, read_texts
from funny.text.matching import time_script
from funny.training.fusion.examples import CONTEXT_LINES, Example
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
    if words_only := by_file.pop(None, []):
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


def by_laughter(listener: Listener) -> LabelledLines:
    spoken, heard, duration = listener.listen(), listener.heard, listener.recording.duration
    lines = sorted([*spoken, *silent_stretches(spoken, heard, 0, duration)], key=lambda x: x.start)
    spans = [(line.start, last_word_end(line, heard)) for line in lines]
    labelled, earlier = [], list[str]()
    credited = credited_seconds(spans, heard.laughs, [bool(line.text) for line in lines])
    for line, (_, end), seconds in zip(lines, spans, credited, strict=True):
        if end + MIN_TAIL_SECONDS <= duration:
            example = Example("", seconds > 0, line.text, earlier[-CONTEXT_LINES:], seconds or None)
            labelled.append((line, example))
        earlier += [line.text] * bool(line.text)
    return labelled


def by_corpus(place: Place, listener: Listener) -> LabelledLines:
    """A clip's cues, timed by transcription alike whether or not they got a laugh."""
    listener.listen()
    episode = place.episode
    # The speaker's field carries each cue's number through the timing.
    script = [Line(0, 0, episode.cues[index].text, str(index)) for index in place.cues]
    labelled = []
    for line in time_script(script, listener.words)[0]:
        if line.speaker:
            index = int(line.speaker)
            earlier = [cue.text for cue in episode.cues[max(0, index - CONTEXT_LINES) : index]]
            # MUStARD picked its clips for their last line, which gets more laughs than the others.
            kind = "video" if listener.recording.has_video else "audio"
            source = f"{kind}, {'last' if index == place.cues[-1] else 'earlier'} line"
            label = episode.cues[index].laughed
            example = Example(episode.name, label, line.text, earlier, None, episode.split, source)
            labelled.append((line, example))
    return labelled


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
