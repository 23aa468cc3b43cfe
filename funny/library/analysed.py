"""A recording, analysed by the pipeline and turned into an episode of the library."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from funny.core.credit import owners
from funny.core.records import Analysis, Request
from funny.corpora.episodes import Cue, Episode
from funny.library import held_out, writer
from funny.media.decoded_files import PREVIEW
from funny.media.recording import temporary_workspace
from funny.pipeline import saved
from funny.runtime.model_thread import import_in_turn

Pause = Callable[[], None]  # called between the steps of long work; it may wait, or raise


@dataclass(frozen=True)
class Result:
    """All that is kept of a recording."""

    analysis: Analysis
    files: dict[str, bytes]
    trained_on: bool


def no_pause() -> None:
    """For work that has the machine to itself."""


def analyse(request: Request, episode: Episode, title: str, pause: Pause = no_pause) -> Result:
    """It never touches the library, so it can run on another machine."""
    import_in_turn("funny.pipeline.analysing")
    from funny.pipeline import analysing

    with temporary_workspace(preview=True) as workspace:
        clip = analysing.analyze_in(workspace, request, lambda _: pause())
        analysis, folder = replace(clip.analysis, file=title), workspace.folder / "clip"
        saved.save_clip(replace(clip, analysis=analysis), folder)
        files = {file.name: file.read_bytes() for file in sorted(folder.iterdir())}
    place, texts = (
        (episode.show, episode.season, episode.number),
        [m.text for m in analysis.moments],
    )
    return Result(analysis, files, held_out.was_trained_on(episode.name, place, texts))


def entry(episode: Episode, result: Result) -> writer.Entry:
    """The episode, with the spoken moments as its cues."""
    analysis, key = result.analysis, result.analysis.checkpoint or ""
    spoken = [moment for moment in analysis.moments if moment.speech]
    cues = tuple(
        Cue(m.text, bool(m.heard_laugh_seconds), m.heard_laugh_seconds, m.speaker, m.start, m.end)
        for m in spoken
    )
    places = owners([(moment.start, moment.window_end) for moment in spoken], analysis.laughs)
    return writer.Entry(
        replace(episode, cues=cues),
        origin="detected",
        unlabelled=() if analysis.has_audience else range(len(cues)),
        laughs=[(x.start, x.end, n) for x, n in zip(analysis.laughs, places, strict=True)],
        media=PREVIEW,
        files=result.files,
        scores=[writer.score_row(key, n, m, result.trained_on) for n, m in enumerate(spoken)],
    )
