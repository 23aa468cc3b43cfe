"""A file in, a stream of partial results out, the last of them the whole Analysis."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Any

from funny.core.credit import credit_audience
from funny.core.errors import FunnyError
from funny.core.progress import track
from funny.core.records import (
    Analysis,
    Applause,
    Clip,
    Line,
    LinesFrom,
    Moment,
    MomentTokens,
    Progress,
    Request,
    Stage,
)
from funny.core.settings import settings
from funny.files.identity import content_key
from funny.laughter import load_detector
from funny.laughter.heard import Heard
from funny.llm.prompts import Prompt
from funny.media.recording import Recording, Workspace, temporary_workspace
from funny.pipeline import downloading, notes, saved
from funny.pipeline.given_subtitles import read_texts
from funny.pipeline.listener import Listener
from funny.runtime.downloads import checkpoint_key
from funny.runtime.model_thread import import_ahead, in_turn
from funny.scoring import load_scorer
from funny.scoring.feature_cache import FeatureCache
from funny.scoring.windows import Window, silent_stretches, window_for
from funny.speech import choices
from funny.text import inputs

LINES_PER_TURN = 12

Watch = Callable[[Progress], None]


def analyze(request: Request, watch: Watch = lambda _: None, *, llm: bool = False) -> Analysis:
    with temporary_workspace() as workspace:
        return analyze_in(workspace, request, watch, llm=llm).analysis


def analyze_in(
    workspace: Workspace, request: Request, watch: Watch = lambda _: None, *, llm: bool = False
) -> Clip:
    clip = _finish(stream(request, workspace), watch)
    if llm:
        from funny.llm import opinion

        clip = _finish(opinion.stream(clip, Prompt(), workspace.cancel), watch)
    return clip


def find_laughs(request: Request, watch: Watch = lambda _: None) -> Analysis:
    with temporary_workspace() as workspace:
        return _finish(stream_laughs(request, workspace), watch).analysis


def find_lines(request: Request) -> list[Line]:
    """The timed lines that have words, unscored."""
    with temporary_workspace() as workspace:
        lines = Listener(request, Recording(request, workspace)).listen()
    return [line for line in lines if line.text]


def laugh_finder(
    method: str, requests: Sequence[Request], watch: Watch = lambda _: None
) -> Callable[[Request], Analysis]:
    """The channels method clusters over all the requests, so it does its work here, at once."""
    if method != "channels":
        return partial(find_laughs, watch=watch)
    from funny.laughter import channels

    peaks, errors = {}, {}
    for request in track(requests, "Finding peaks"):
        try:
            peaks[request] = channels.find_peaks(request, load_detector().encoder)
        except FunnyError as error:
            errors[request] = error
    found = dict(zip(peaks, channels.without_music(list(peaks.values())), strict=True))

    def answer(request: Request) -> Analysis:
        if request in errors:
            raise errors[request]
        return replace(found[request], audience=request.audience)

    return answer


def _finish(steps: Iterator[Progress], watch: Watch) -> Clip:
    for progress in steps:
        watch(progress)
    return progress.clip


def stream_laughs(request: Request, workspace: Workspace) -> Generator[Progress]:
    """Only the heard half: no transcript and no scores."""
    run, recording = _Run(request, workspace), _decoded(request, workspace)
    yield from run.hear(Listener(request, recording))
    run.notes += notes.about_sound(recording)
    recording.discard()
    yield run.progress("done", 1)


def stream(request: Request, workspace: Workspace) -> Generator[Progress]:
    """Closing the stream, or setting the workspace's `cancel`, stops the work."""
    choices.check(request)
    if request.text is None and saved.is_saved(request.file):
        analysis = saved.read_analysis(request.file)
        if request.audience and analysis.laughter_curve and not analysis.has_audience:
            analysis = _with_audience(analysis)
        yield Progress("done", 1, Clip(analysis))
        return
    run = _Run(request, workspace)
    yield run.progress("decoding", 0)
    texts = read_texts(request)
    run.notes += texts.notes
    if request.text is not None or inputs.is_text(request.file):
        yield from run.score_text(texts)
    else:
        with _decoded(request, workspace) as recording:
            listener = Listener(request, recording)
            yield from run.hear(listener)
            yield from run.score_recording(listener, texts)
        recording.discard()
    yield run.progress("done", 1)


def _decoded(request: Request, workspace: Workspace) -> Recording:
    import_ahead("funny.laughter.detector")
    return Recording(request, workspace)


def _with_audience(analysis: Analysis) -> Analysis:
    kept = tuple(note for note in analysis.notes if note != notes.NO_AUDIENCE)
    return credit_audience(replace(analysis, audience=True, notes=kept))


class _Run:
    """The state of one analysis as it grows."""

    def __init__(self, request: Request, workspace: Workspace) -> None:
        self.request, self.workspace = request, workspace
        self.recording: Recording | None = None
        self.recording_key: str | None = None
        self.duration = 0.0
        self.heard = Heard()
        self.lines_from: LinesFrom | None = None
        self.spoken: list[Line] = []
        self.unscored: list[Line] = []
        self.download: Future[object] | None = None  # of the text model
        self.moments: list[Moment] = []
        self.tokens: list[MomentTokens] = []
        self.checkpoint: dict[str, Any] = {}
        self.notes: list[str] = []

    def analysis(self) -> Analysis:
        analysis = Analysis(
            file=str(self.request.file),
            duration=self.duration,
            notes=tuple(self.notes),
            laughs=self.heard.laughs,
            moments=tuple(self.moments),
            laughter_curve=self.heard.curve,
            lines_from=self.lines_from,
            applause=tuple(Applause(start, end) for start, end in self.heard.applause),
            audience=self.request.audience and bool(self.recording and self.recording.has_audio),
            recording=self.recording_key,
            **self.checkpoint,
        )
        return credit_audience(analysis)

    def progress(self, stage: Stage, fraction: float) -> Progress:
        waiting = tuple(self.unscored) if self.download else ()
        clip = Clip(self.analysis(), tuple(self.tokens), unscored=waiting)
        if self.recording and (preview := self.recording.preview):
            clip = replace(clip, preview=preview, original=self.recording.original)
        return Progress(stage, min(1, fraction), clip)

    def hear(self, listener: Listener) -> Iterator[Progress]:
        self.recording, self.duration = listener.recording, listener.recording.duration
        self.recording_key = content_key(self.request.file)
        for fraction in listener.hear():
            self.heard = listener.heard
            yield self.progress("laughter", fraction)

    def score_text(self, texts: inputs.Texts) -> Iterator[Progress]:
        self.notes.append(notes.TEXT_ONLY)
        if not texts.subtitles:
            self.notes.append(notes.ESTIMATED_TIMES)
        self.lines_from = "subtitles" if texts.subtitles else "script"
        lines = texts.with_speakers(texts.subtitles) if texts.subtitles else texts.script or []
        self.duration = max(line.end for line in lines)
        yield from self.score(lines, wait=True)
        self.notes += notes.about_language([line.text for line in self.spoken], None)

    def score_recording(self, listener: Listener, texts: inputs.Texts) -> Iterator[Progress]:
        recording, reached = listener.recording, 0.0
        for fraction, lines in listener.find_lines(texts):
            self.lines_from = listener.lines_from
            until = max([reached, *(line.end for line in lines)])
            gaps = silent_stretches(lines, self.heard, reached, min(until, self.duration))
            yield from self.score(sorted([*lines, *gaps], key=lambda line: line.start))
            reached = until
            if not lines:
                yield self.progress("speech", fraction)
        yield from self.score(silent_stretches([], self.heard, reached, self.duration), wait=True)
        yield self.progress("preview", 0)
        recording.wait_for_picture()
        self.notes += [
            *listener.notes,
            *notes.about_sound(recording),
            *notes.about_result(recording, self.analysis()),
            *notes.about_language([line.text for line in self.spoken], listener.language),
        ]

    def score(self, lines: Sequence[Line], *, wait: bool = False) -> Iterator[Progress]:
        """While the text model downloads, lines are shown unscored, unless told to `wait`."""
        cache, cancel = FeatureCache(self.workspace.features), self.workspace.cancel
        self.unscored += lines
        if self.unscored and not self.checkpoint:
            self.download = self.download or downloading.start_text_model()
        if self.download:
            if not self.download.done() and (lines or wait):
                yield self.progress("scoring", 0)
            if not wait and not self.download.done():
                return
            downloading.wait_for(self.download, cancel)
        while batch := self.unscored[:LINES_PER_TURN]:
            yield self.progress("scoring", batch[0].start / max(self.duration, 1))
            windows = [
                window_for(line, self.recording, self.heard) if self.recording else Window(line.end)
                for line in batch
            ]
            scorer = in_turn(load_scorer, cancel)
            score = partial(scorer.score, batch, windows, self.spoken, cache)
            for moment, tokens in in_turn(score, cancel):
                self.moments.append(moment)
                self.tokens.append(tokens)
            key = checkpoint_key(settings().checkpoint)
            self.checkpoint = {"checkpoint": key, "threshold": scorer.config.threshold}
            del self.unscored[: len(batch)]
            self.spoken += [line for line in batch if line.text]
