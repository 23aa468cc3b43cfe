"""An analysis as one HTML page."""

from pathlib import PurePath

from funny.core import summary
from funny.core.records import Clip
from funny.display import clip as parts
from funny.display import markup, moment
from funny.display.document import document
from funny.display.timeline import timeline
from funny.media import preview as previews

MOMENTS = 6


def to_html(clip: Clip) -> str:
    analysis, cards = clip.analysis, []
    for index in summary.best_predicted(analysis)[:MOMENTS]:
        times = analysis.moments[index].frame_times[-moment.FRAMES_SHOWN :]
        stills = previews.stills(clip.preview, times) if clip.preview and times else []
        sources = [
            markup.image_source(previews.jpeg(still, previews.THUMBNAIL_SIDE)) for still in stills
        ]
        cards.append(moment.card(analysis.moments[index], list(zip(times, sources, strict=False))))
    dissent = parts.dissent(analysis)
    pairs = [parts.overview(analysis), parts.transcript(analysis), parts.cast(analysis)]
    pairs.append(dissent and f"<h3>Against a text-only LLM</h3>{dissent}")
    body = f"""<section class="card">{timeline(analysis)}</section>{_columns(pairs)}
<h2>The model’s top moments</h2>{_columns(cards)}"""
    return document(PurePath(analysis.file).name, body)


def _columns(sections: list[str]) -> str:
    cards = "".join(f'<section class="card">{section}</section>' for section in sections if section)
    return f'<div class="columns">{cards}</div>'
