"""A viewer's smile curve from a video or a picture, and its "% Smile" over parts of a clip."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Any

import numpy as np

from funny.amusement import faces, load_smile_detector
from funny.core.errors import BadInput
from funny.media import preview as previews
from funny.media.decoded_files import PREVIEW_SIDE
from funny.media.photographs import read_picture
from funny.media.recording import Workspace, make_preview
from funny.runtime.model_thread import in_turn

RATE = 5  # frames a second
FRAMES_PER_TURN = 16
AFTER_SECONDS = 3  # the paper's rest after a clip
THIRDS = ("first third", "middle third", "last third")
NO_FACE = "No face was found; it needs one that is lit and looks roughly at the camera."
SEVERAL_FACES = "There are several faces; the one that is largest at first was measured."


@dataclass(frozen=True)
class Point:
    time: float
    smile: float | None  # the detector's confidence; None where there is no face


@dataclass(frozen=True)
class Reaction:
    timeline: Sequence[Point]
    notes: Sequence[str] = ()

    def share(self, start: float = -math.inf, end: float = math.inf) -> float | None:
        """The share of frames that smile, among those with a face."""
        seen = [
            p.smile > 0.5 for p in self.timeline if p.smile is not None and start <= p.time < end
        ]
        return round(sum(seen) / len(seen), 4) if seen else None

    def covers(self, start: float, end: float) -> bool:
        """Whether any of this time was recorded, with a face or without."""
        return any(start <= point.time < end for point in self.timeline)

    def parts(self, duration: float) -> dict[str, float | None]:
        return {name: self.share(*span) for name, span in self.spans(duration).items()}

    @staticmethod
    def spans(duration: float) -> dict[str, tuple[float, float]]:
        """The thirds of a clip that starts with the recording, and the time just after it."""
        step = duration / len(THIRDS)
        thirds = {name: (n * step, (n + 1) * step) for n, name in enumerate(THIRDS)}
        return thirds | {"just after": (duration, duration + AFTER_SECONDS)}

    def shifted(self, seconds: float) -> Reaction:
        moved = (replace(point, time=round(point.time + seconds, 2)) for point in self.timeline)
        return replace(self, timeline=[point for point in moved if point.time >= 0])

    def to_dict(self) -> dict[str, Any]:
        return {"smile_share": self.share(), **asdict(self)}


def measure(file: Path, workspace: Workspace, step: Callable[[], None] = lambda: None) -> Reaction:
    if picture := read_picture(file):
        return _follow([(0, np.asarray(picture))], step)
    recording = make_preview(file, workspace)
    if not recording.has_video or not recording.preview:
        raise BadInput("The file has no picture in which to look for a face.")
    return _follow(previews.frames(recording.preview, PREVIEW_SIDE, RATE), step)


def _follow(frames: Iterable[tuple[float, np.ndarray]], step: Callable[[], None]) -> Reaction:
    points: list[Point] = []
    last, crowded = None, 0
    for batch in batched(frames, FRAMES_PER_TURN, strict=False):
        crops = {}
        for time, rgb in batch:
            found = faces.find_faces(rgb)
            crowded += len(found) > 1 and found[1].size > found[0].size / 3
            if last:
                near = sorted(found, key=partial(_distance, last))
                # In company, a face that is far from the last one is somebody else's.
                found = [f for f in near if crowded < RATE or _distance(last, f) < 1]
            if found:
                crops[time] = faces.crop(rgb, last := found[0])
        smiles = dict(zip(crops, _smiles(list(crops.values())), strict=True))
        points += [Point(round(time, 2), smiles.get(time)) for time, _ in batch]
        step()
    missing = sum(point.smile is None for point in points)
    notes = [SEVERAL_FACES] if crowded >= min(RATE, max(1, len(points))) else []
    if missing == len(points):
        notes.append(NO_FACE)
    elif missing:
        notes.append(f"{missing} of {len(points)} frames have no face, and are left out.")
    return Reaction(points, notes)


def _distance(one: faces.Face, other: faces.Face) -> float:
    """In widths of the first, counting a change of size too."""
    return math.dist((one.x, one.y, one.size), (other.x, other.y, other.size)) / one.size


def _smiles(crops: Sequence[np.ndarray]) -> list[float]:
    chances = in_turn(lambda: load_smile_detector()(crops)) if crops else []
    return [round(chance, 3) for chance in chances]
