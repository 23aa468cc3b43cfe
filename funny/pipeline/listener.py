"""What a recording holds before anything is scored: its laughs and its timed lines."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from funny.core.records import CURVE_RATE, Line, LinesFrom, Request, Word
from funny.laughter import load_detector
from funny.laughter.detector import Heard
from funny.media.recording import Recording
from funny.pipeline import notes
from funny.runtime.model_thread import in_turn
from funny.speech import chunks, load_aligner, load_whisper
from funny.speech.transcribe import Transcriber
from funny.text import inputs
from funny.text.matching import time_script
from funny.text.spoken_lines import lines_from_words, take_finished
from funny.text.word_times import spread_over_speech

ALIGNED_PER_STEP = 6

T = TypeVar("T")
Step = tuple[float, list[Line]]  # the fraction done, and the lines found since the last step


class Listener:
    def __init__(self, request: Request, recording: Recording) -> None:
        self.request, self.recording = request, recording
        self.heard = Heard()
        self.lines_from: LinesFrom | None = None
        self.language = request.language
        self.words: list[Word] = []  # as transcribed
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
        pieces = detector.hear(recording)
        while (piece := self._in_turn(lambda: next(pieces, None))) is not None:
            curves.append(piece)
            self.heard = detector.summarise(np.concatenate(curves))
            yield min(1, len(self.heard.curve) / CURVE_RATE / recording.duration)

    def find_lines(self, texts: inputs.Texts) -> Iterator[Step]:
        """From subtitles if there are any, and otherwise from the speech that `hear` found."""
        recording, cues = self.recording, texts.subtitles
        if cues is None and (track := inputs.read_track(recording.cues)).lines:
            cues = track.lines
            self.notes += [notes.embedded_subtitles(recording.subtitle_label or ""), *track.notes]
        if cues is not None:
            self.lines_from = "subtitles"
            self.notes += notes.about_late_cues(cues, recording.duration)
            lines = [spread_over_speech(x, self.heard.speech) for x in texts.with_speakers(cues)]
            yield from self._timed(lines, self.request.precise)
        elif self.heard.speech:
            yield from self._transcribed(texts.script)
        elif texts.script:
            self.notes.append(notes.SCRIPT_UNUSED)

    def _transcribed(self, script: list[Line] | None) -> Iterator[Step]:
        recording = self.recording
        self.lines_from = "script" if script else "transcript"
        yield 0, []
        whisper = self._in_turn(load_whisper)
        transcriber = Transcriber(whisper, recording.audio, self.heard, self.language)
        waiting = chunks.stretches(self.heard, recording.audio)
        words: list[Word] = []
        while waiting:
            batch = chunks.next_chunks(waiting)
            found = self._in_turn(partial(transcriber.words, batch))
            self.language = transcriber.language
            words, waiting = words + found, waiting[sum(map(len, batch)) :]
            self.words += found
            if not script:  # A script can be timed only against the whole transcript.
                finished, words = take_finished(words) if waiting else (words, [])
                yield from self._timed(lines_from_words(finished), self.request.precise)
            yield batch[-1][-1][1] / recording.duration, []
        if self.request.precise and self.language != "en":
            self.notes.append(notes.NO_PRECISE_TIMING)
        self.notes += notes.about_unclear_speech(self.words)
        if script:
            timed = time_script(script, self.words)
            self.notes += notes.about_script(timed, len(script))
            yield from self._timed(timed.lines, precise=True)

    def _timed(self, lines: Sequence[Line], precise: bool) -> Iterator[Step]:
        precise = precise and self.recording.has_audio and self.language in (None, "en")
        size = ALIGNED_PER_STEP if precise else max(1, len(lines))
        for first in range(0, len(lines), size):
            batch = [self._tight(line) if precise else line for line in lines[first : first + size]]
            yield batch[-1].end / self.recording.duration, batch

    def _tight(self, line: Line) -> Line:
        if line.unclear or line.start >= self.recording.duration:
            return line
        return self._in_turn(lambda: load_aligner().tighten(line, self.recording.audio))

    def _in_turn(self, work: Callable[[], T]) -> T:
        return in_turn(work, self.recording.workspace.cancel)
