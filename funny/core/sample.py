"""The bundled sketches. They are synthetic, and never used to train or to report accuracy."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from funny.core.records import Request

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the folder inside the package; a checkout has it alongside.
DATASETS = (
    _PACKAGE / "datasets" if (_PACKAGE / "datasets").is_dir() else _PACKAGE.parent / "datasets"
)
FOLDER = DATASETS / "sample"
LAUGHTER = FOLDER / "laughter.flac"


@dataclass(frozen=True)
class Sketch:
    slug: str
    title: str
    blurb: str
    laughs: tuple[tuple[float, float], ...]  # where the script put them

    @property
    def request(self) -> Request:
        return Request(FOLDER / f"{self.slug}.mp4", subtitles=FOLDER / f"{self.slug}.srt")


@cache
def sketches() -> dict[str, Sketch]:
    entries = json.loads((FOLDER / "sketches.json").read_text(encoding="utf-8"))
    return {
        e["slug"]: Sketch(e["slug"], e["title"], e["blurb"], tuple(map(tuple, e["laughs"])))
        for e in entries
    }
