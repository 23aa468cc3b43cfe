"""An analysis as one HTML page."""

from pathlib import PurePath

from funny.core import ranking, summary, unfinished
from funny.core.records import Clip, Moment
from funny.display import offline, shapes
from funny.display.rendering import image_source
from funny.media import preview as previews

MOMENTS = 6


def to_html(clip: Clip) -> str:
    analysis = clip.analysis
    best = [analysis.moments[index] for index in summary.best_predicted(analysis)[:MOMENTS]]
    return offline.document(
        "offline/report.html",
        PurePath(analysis.file).name,
        analysis=analysis,
        unfinished=unfinished.note_of(analysis),
        ranked=ranking.of_clip(analysis),
        top_moments=[(moment, _frames(clip, moment)) for moment in best],
    )


def _frames(clip: Clip, moment: Moment) -> list[tuple[int, str]]:
    times = shapes.frames_shown(moment)
    if not clip.preview or not times:
        return []
    return [
        (time, image_source(previews.jpeg(still, previews.THUMBNAIL_SIDE)))
        for time, still in zip(times, previews.stills(clip.preview, times), strict=False)
    ]
