"""A scene as named objects and their places, and the files that hold one."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from funny.core.errors import BadInput, LimitExceeded
from funny.core.settings import settings
from funny.files.textfile import read_text

CANVAS = 700, 400  # pixels, of Abstract Scenes
COCO_SMALLEST = 480, 427  # The list gives no picture sizes; few of its pictures are smaller.
MAX_DATASET_MB = 1000
# Darknet's list and the PASCAL classes spell these differently from COCO.
ALIASES = {
    "motorbike": "motorcycle",
    "aeroplane": "airplane",
    "sofa": "couch",
    "tvmonitor": "tv",
    "diningtable": "dining table",
    "pottedplant": "potted plant",
    "hairdryer": "hair drier",
}

Share = Annotated[float, Field(ge=0, le=1)]


class Thing(BaseModel, frozen=True):
    name: Annotated[str, Field(min_length=1, max_length=80)]
    x: Share  # of its centre, from the left
    y: Share  # from the top


class Layout(BaseModel):
    objects: list[Thing]


Scene = Sequence[Thing]


def loose_name(name: str) -> str:
    """The same for "Dining_Table" and "dining table"."""
    squeezed = re.sub(r"[\W_]", "", name.casefold())
    return ALIASES.get(squeezed, squeezed).replace(" ", "")


def parse_layout(text: str, source: str) -> Scene:
    """Our own JSON, or one of Abstract Scenes."""
    try:
        fields = json.loads(text)
        if isinstance(fields, dict) and "scene" in fields:
            things = from_abstract_scene(fields, source)
        else:
            things = Layout.model_validate(_lowered(fields)).objects
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(f"no. {p + 1}" if isinstance(p, int) else p for p in first["loc"])
        raise BadInput(f"{source}, {place or 'as a whole'}: {first['msg']}.") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{source} is neither a picture nor valid JSON: {error}.") from None
    if len(things) > (limit := settings().max_objects):
        raise LimitExceeded(f"{source} has more than the limit of {limit} objects.")
    return things


def from_abstract_scene(fields: Any, source: str) -> list[Thing]:
    try:
        instances = (i for kind in fields["scene"]["availableObject"] for i in kind["instance"])
        return [
            Thing(name=i["name"], x=_share(i["x"], CANVAS[0]), y=_share(i["y"], CANVAS[1]))
            for i in instances
            if i["present"]
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise BadInput(
            f"{source} is not in the layout of Abstract Scenes ({error!r:.60})."
        ) from None


def read_coco(folder: Path) -> dict[str, Scene]:
    """By picture. `coco.names` lists the classes, and each .txt file one picture a row."""
    names = [ALIASES.get(n, n) for n in read_text(folder / "coco.names").split("\n")]
    scenes: dict[str, Scene] = {}
    for file in sorted(folder.glob("*.txt")):
        for number, row in enumerate(read_text(file, MAX_DATASET_MB).splitlines(), 1):
            picture, *cells = row.split() or [""]
            try:
                boxes = [[float(value) for value in cell.split(",")] for cell in cells]
                width, height = (
                    max([COCO_SMALLEST[axis], *(box[axis + 2] for box in boxes)]) for axis in (0, 1)
                )
                scenes[picture.rpartition("/")[2]] = [
                    Thing(name=names[int(kind)], x=(a + c) / 2 / width, y=(b + d) / 2 / height)
                    for a, b, c, d, kind in boxes
                ]
            except ValueError, IndexError:
                raise BadInput(
                    f"{file.name}, line {number}: a box is not x1,y1,x2,y2,class."
                ) from None
    return scenes


def _share(pixels: float, whole: int) -> float:
    return min(1, max(0, float(pixels) / whole))


def _lowered(value: Any) -> Any:
    if isinstance(value, dict):
        return {key.strip().lower(): _lowered(item) for key, item in value.items()}
    return [_lowered(item) for item in value] if isinstance(value, list) else value
