"""What a recording holds before anything is scored: its laughs and its timed lines."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from funny.core.records import Line, LinesFrom, Request
from funny.laughter import load_detector
from funny.laughter.detector import STEP_SECONDS, Heard
from funny.media.recording import Recording
from funny.pipeline import notes
from funny.runtime.model_thread import in_turn
from funny.speech import load_aligner, load_whisper, transcribe
from funny.text import inputs
from funny.text.matching import time_script
from funny.text.sentences import lines_from_words, take_finished

HEARING_SECONDS = 8 * STEP_SECONDS  # per turn on the models
ALIGNED_PER_STEP = 6

T = TypeVar("T")
Step = tuple[float, list[Line]]  # the fraction done, and the lines found since the last step


class Listener:
    def __init__(self, request: Request, recording: Recording) -> None:
        self.request, self.recording = request, recording
        self.heard = Heard()
        self.lines_from: LinesFrom | None = None
        self.language: str | None = None
        self.words: list[Line] = []  # as transcribed
        self.notes: list[str] = []

    def listen(self) -> list[Line]:
        """Everything at once, for callers that show no progress."""
        texts = inputs.read_texts(self.request)
        list(self.hear())
        return [line for _, lines in self.find_lines(texts) for line in lines]

    def hear(self) -> Iterator[float]:
        """Fill `heard`, and yield the fraction done."""
        recording, curves = self.recording, []
        if not recording.has_audio:
            return
        yield 0
        detector = self._in_turn(load_detector)
        side = recording.side if recording.is_stereo else None
        for start in np.arange(0, recording.duration, HEARING_SECONDS):
            end = min(start + HEARING_SECONDS, recording.duration)
            curves.append(
                self._in_turn(partial(detector.curves, recording.audio, start, end, side))
            )
            self.heard = detector.summarise(np.concatenate(curves))
            yield end / recording.duration

    def find_lines(self, texts: inputs.Texts) -> Iterator[Step]:
        """From subtitles if there are any, and otherwise from the speech that `hear` found."""
        recording, cues = self.recording, texts.subtitles
        if cues is None and (track := inputs.read_track(recording.cues)).lines:
            cues = track.lines
            self.notes += [notes.embedded_subtitles(recording.subtitle_label or ""), *track.notes]
        if cues is not None:
            self.lines_from = "subtitles"
            self.notes += notes.about_late_cues(cues, recording.duration)
            yield from self._timed(texts.with_speakers(cues), self.request.precise)
        elif self.heard.speech:
            yield from self._transcribed(texts.script)
        elif texts.script:
            self.notes.append(notes.SCRIPT_UNUSED)

    def _transcribed(self, script: list[Line] | None) -> Iterator[Step]:
        recording = self.recording
        self.lines_from = "script" if script else "transcript"
        yield 0, []
        whisper = self._in_turn(load_whisper)
        waiting = transcribe.stretches(self.heard.speech, recording.audio)
        words: list[Line] = []
        while waiting:
            chunks = transcribe.next_chunks(waiting)
            work = partial(transcribe.transcribe_chunks, whisper, chunks, recording.audio)
            found, self.language = self._in_turn(partial(work, self.language))
            words, waiting = words + found, waiting[sum(map(len, chunks)) :]
            self.words += found
            if not script:  # A script can be timed only against the whole transcript.
                finished, words = take_finished(words) if waiting else (words, [])
                yield from self._timed(lines_from_words(finished), self.request.precise)
            yield chunks[-1][-1][1] / recording.duration, []
        if self.request.precise and self.language != "en":
            self.notes.append(notes.NO_PRECISE_TIMING)
        if script:
            lines, missing = time_script(script, self.words)
            if missing:
                self.notes.append(notes.unheard_script(missing, len(script)))
            yield from self._timed(lines, precise=True)

    def _timed(self, lines: Sequence[Line], precise: bool) -> Iterator[Step]:
        precise = precise and self.recording.has_audio and self.language in (None, "en")
        size = ALIGNED_PER_STEP if precise else max(1, len(lines))
        for first in range(0, len(lines), size):
            batch = [self._tight(line) if precise else line for line in lines[first : first + size]]
            yield batch[-1].end / self.recording.duration, batch

    def _tight(self, line: Line) -> Line:
        if line.start >= self.recording.duration:
            return line
        return self._in_turn(lambda: load_aligner().tighten(line, self.recording.audio))

    def _in_turn(self, work: Callable[[], T]) -> T:
        return in_turn(work, self.recording.workspace.cancel)
