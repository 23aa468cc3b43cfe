"""A picture or a layout in, a Verdict out: what the Scenes tab and `funny scene` share."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from funny.core.errors import BadInput
from funny.core.settings import settings
from funny.files.textfile import read_text
from funny.media.photographs import read_picture
from funny.runtime.downloads import fetch
from funny.runtime.model_thread import in_turn
from funny.scenes import load_object_detector, load_scene_model
from funny.scenes.layouts import Scene, parse_layout

if TYPE_CHECKING:
    from funny.scenes.model import Verdict


def read_scene(
    file: Path, cancel: threading.Event | None = None
) -> tuple[Scene, Image.Image | None]:
    if picture := read_picture(file):
        return detect(picture, cancel), picture
    if file.suffix.lower() not in (".json", ".txt", ""):
        raise BadInput(f"{file.name} is neither a picture that can be read nor a layout in JSON.")
    return parse_layout(read_text(file), file.name), None


def detect(picture: Image.Image, cancel: threading.Event | None = None) -> Scene:
    fetch(settings().object_model)  # Here, where a long download holds up nobody else.
    return in_turn(lambda: load_object_detector()(picture), cancel or threading.Event())


def judge(scene: Scene, cancel: threading.Event | None = None) -> Verdict:
    return in_turn(lambda: load_scene_model().judge(scene), cancel or threading.Event())
