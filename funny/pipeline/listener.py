"""What a recording holds before anything is scored: its laughs and its timed lines."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import batched

import numpy as np

from funny.core.records import CURVE_RATE, Line, LinesFrom, Request, Word
from funny.core.settings import settings
from funny.laughter import load_detector
from funny.laughter.heard import Heard
from funny.media.recording import Recording
from funny.pipeline import downloading, notes
from funny.pipeline.given_subtitles import check_subtitles, read_texts
from funny.runtime.model_thread import in_turn
from funny.speech import chunks, load_aligner, load_whisper, whisper_name
from funny.speech.choices import language_code
from funny.speech.transcribe import Transcriber
from funny.text import inputs
from funny.text.matching import time_script
from funny.text.spoken_lines import lines_from_words, take_finished
from funny.text.word_times import spread_over_speech

ALIGNED_PER_STEP = 6

Step = tuple[float, list[Line]]  # the fraction done, and the lines found since the last step


class Listener:
    def __init__(self, request: Request, recording: Recording) -> None:
        self.request, self.recording = request, recording
        self.heard = Heard()
        self.lines_from: LinesFrom | None = None
        self.language = language_code(request.language)
        self.words: list[Word] = []  # as transcribed
        self.notes: list[str] = []

    def listen(self) -> list[Line]:
        """Everything at once, for callers that show no progress."""
        texts = read_texts(self.request)
        list(self.hear())
        return [line for _, lines in self.find_lines(texts) for line in lines]

    def hear(self) -> Iterator[float]:
        """Fill `heard`, and yield the fraction done."""
        recording, curves = self.recording, []
        if not recording.has_audio:
            return
        yield 0
        downloading.fetch_detector(recording.workspace.cancel)
        detector = self._in_turn(load_detector)
        pieces = detector.hear(recording)
        while (piece := self._in_turn(lambda: next(pieces, None))) is not None:
            curves.append(piece)
            self.heard = detector.summarise(np.concatenate(curves))
            yield min(1, len(self.heard.curve) / CURVE_RATE / recording.duration)

    def find_lines(self, texts: inputs.Texts) -> Iterator[Step]:
        """From subtitles if they fit, and otherwise from the speech that `hear` found."""
        if cues := self._cues(texts):
            self.lines_from = "subtitles"
            self.notes += notes.about_late_cues(cues, self.recording.duration)
            lines = [spread_over_speech(x, self.heard.speech) for x in texts.with_speakers(cues)]
            yield from self._timed(lines, self.request.precise)
        elif self.heard.speech:
            yield from self._transcribed(texts.script)
        elif texts.script:
            self.notes.append(notes.SCRIPT_UNUSED)
        if self.request.precise and self.language not in (None, "en"):
            self.notes.append(notes.NO_PRECISE_TIMING)

    def _cues(self, texts: inputs.Texts) -> list[Line]:
        """The given subtitles or the file's own, in step with the speech; none if unfit."""
        cues, about_track = texts.subtitles, []
        if cues is None and self.recording.cues:
            track = inputs.read_track(self.recording.cues)
            label = self.recording.subtitle_label or ""
            cues, about_track = track.lines, [notes.embedded_subtitles(label), *track.notes]
        if cues is None:
            return []
        is_chosen = texts.subtitles is not None or self.request.subtitle_track is not None
        cues, said = check_subtitles(cues, self.heard, self._sample, is_chosen=is_chosen)
        self.notes += [*about_track, *said] if cues else said
        return cues

    def _sample(self, times: Sequence[float]) -> tuple[list[Word], str | None]:
        """The words of a chunk near each of the times, and their language."""
        transcriber = self._transcriber()
        batch = chunks.chunks_near(chunks.stretches(self.heard, self.recording.audio), times)
        return self._in_turn(partial(transcriber.words, batch)), transcriber.language

    def _transcribed(self, script: list[Line] | None) -> Iterator[Step]:
        recording = self.recording
        self.lines_from = "script" if script else "transcript"
        yield 0, []
        transcriber = self._transcriber()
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
        self.notes += notes.about_unclear_speech(self.words)
        if script:
            timed = time_script(script, self.words)
            self.notes += notes.about_script(timed, len(script))
            yield from self._timed(timed.lines, precise=True)

    def _transcriber(self) -> Transcriber:
        size = self.request.whisper
        downloading.fetch(whisper_name(size), self.recording.workspace.cancel)
        whisper = self._in_turn(partial(load_whisper, size))
        return Transcriber(whisper, self.recording.audio, self.heard, self.language)

    def _timed(self, lines: Sequence[Line], precise: bool) -> Iterator[Step]:
        precise = precise and self.recording.has_audio and self.language in (None, "en")
        if precise and lines:
            downloading.fetch(settings().align_model, self.recording.workspace.cancel)
        size = ALIGNED_PER_STEP if precise else max(1, len(lines))
        for rough in batched(lines, size, strict=False):
            batch = [self._tight(line) if precise else line for line in rough]
            yield batch[-1].end / self.recording.duration, batch

    def _tight(self, line: Line) -> Line:
        if line.unclear or line.start >= self.recording.duration:
            return line
        return self._in_turn(lambda: load_aligner().tighten(line, self.recording.audio))

    def _in_turn[T](self, work: Callable[[], T]) -> T:
        return in_turn(work, self.recording.workspace.cancel)
