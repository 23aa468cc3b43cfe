"""The library's media: the examples, a line's clip, and what the Analyse tab opens.

All of it is found through the library's views, so nothing that may not be shown is given out.
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from funny.core import sample
from funny.core.errors import NotFound
from funny.core.records import Clip, Request
from funny.core.sample import Sketch
from funny.library import lehrer, snapshots
from funny.library.reader import Library, Row
from funny.library.writer import CLIP_PER_LINE, LINES_PER_EPISODE, clip_name
from funny.media.decoded_files import PREVIEW

NOT_HERE = "That clip is not in the library, or may not be shown here."
LEAD_SECONDS = 0.2
LAUGH_DELAY_SECONDS = 0.8
_LINE = re.compile(r"line-([0-9]{1,18})")


@dataclass(frozen=True)
class Example:
    slug: str  # for `to_open`
    title: str
    credit: str
    poster: str  # its address
    synthetic: bool


@dataclass(frozen=True)
class Playback:
    """The addresses and times that play one line."""

    video: str
    poster: str
    start: float
    words_end: float | None  # None where the whole clip is the line
    end: float | None  # after its laugh


@dataclass(frozen=True)
class Stored:
    episode_id: int
    folder: Path  # for `saved.open_clip`; `with_speakers` brings that up to date


@dataclass(frozen=True)
class Unanalysed:
    title: str
    request: Request


def examples(library: Library) -> list[Example]:
    """Real recordings first, once the library has them."""
    ids = {row["name"]: row["episode_id"] for row in _introductions(library)}
    real = [
        Example(
            track.slug, track.title, lehrer.CREDIT, f"ui/episodes/{ids[track.slug]}/poster", False
        )
        for track in lehrer.TRACKS
        if track.slug in ids
    ]
    return real + [
        Example(sketch.slug, sketch.title, sketch.blurb, f"sample/{sketch.slug}.jpg", True)
        for sketch in sample.sketches().values()
    ]


def to_open(library: Library, example: str = "", episode: int = 0) -> Sketch | Stored | Unanalysed:
    """A sketch, a stored analysis, or a dataset's clip that has yet to be analysed.

    `example` is an example's slug, or comes with `episode` from `opening`.
    """
    if example in sample.sketches():
        return sample.sketches()[example]
    place = 0
    if line := _LINE.fullmatch(example):
        episode, place = divmod(int(line[1]), LINES_PER_EPISODE)
    elif example:
        episode = next(
            (e["episode_id"] for e in _introductions(library) if e["name"] == example), 0
        )
    file = file_of(library, episode, place)
    if file.name == PREVIEW:
        return Stored(episode, file.parent)
    (row,) = library.rows("FROM episodes WHERE episode_id = ?", [episode])
    return Unanalysed(f"{row['series']}, {row['name']}", Request(file))


def opening(episode: Row, line_id: int) -> dict[str, str | int]:
    """The parameters of the address that opens a line's clip on the Analyse tab."""
    if episode["dataset"] == "sample":
        return {"example": episode["name"]}
    if episode["media"] == PREVIEW:
        return {"episode": episode["episode_id"]}
    return {"example": f"line-{line_id}"}


def playback(line: Row) -> Playback:
    """For a line that has media."""
    base, (_, place) = (
        f"ui/episodes/{line['episode_id']}",
        divmod(line["line_id"], LINES_PER_EPISODE),
    )
    is_timed = line["end_seconds"] is not None
    start = max(0, line["start_seconds"] - LEAD_SECONDS) if is_timed else 0
    laugh = (line["laugh_seconds"] or 0) + LAUGH_DELAY_SECONDS
    return Playback(
        video=f"{base}/preview.mp4?line={0 if is_timed else place}",
        poster=f"{base}/poster?line={place}",
        start=round(start, 2),
        words_end=line["end_seconds"],
        end=round(line["end_seconds"] + laugh, 2) if is_timed else None,
    )


def file_of(library: Library, episode_id: int, place: int = 0) -> Path:
    """The recording that holds an episode's line."""
    for episode in library.rows("FROM episodes WHERE episode_id = ?", [episode_id]):
        if (file := media_file(episode, place)) and file.is_file():
            return file
    raise NotFound(NOT_HERE)


def media_file(episode: Row, place: int) -> Path | None:
    if not (name := episode["media"]):
        return None
    folder = snapshots.media_folder(episode["episode_id"])
    return folder / (clip_name(place) if name == CLIP_PER_LINE else name)


def with_speakers(library: Library, episode_id: int, clip: Clip) -> Clip:
    """With the speakers that the library has now, which the owner may have corrected."""
    rows = library.rows("FROM lines WHERE episode_id = ? ORDER BY line_id", [episode_id])
    speakers = (row["speaker"] for row in rows)
    moments = tuple(
        replace(moment, speaker=next(speakers)) if moment.speech else moment
        for moment in clip.analysis.moments
    )
    return replace(clip, analysis=replace(clip.analysis, moments=moments))


def _introductions(library: Library) -> list[Row]:
    return library.rows("FROM episodes WHERE dataset = 'lehrer' AND media IS NOT NULL")
