"""What is out of place in a picture, after "We Are Humor Beings" (Chandrasekaran et al.)."""

from functools import cache
from typing import TYPE_CHECKING

from funny.core.settings import settings

if TYPE_CHECKING:
    from funny.scenes.detect import ObjectDetector
    from funny.scenes.model import SceneModel


@cache
def load_object_detector() -> ObjectDetector:
    from funny.scenes.detect import ObjectDetector

    return ObjectDetector(settings().object_model)


@cache
def load_scene_model() -> SceneModel:
    from funny.scenes.model import SceneModel

    return SceneModel.load(settings().scenes_checkpoint)
