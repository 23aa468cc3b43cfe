"""The paper's features of objects and of scenes, for any vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from funny.scenes.layouts import Scene, loose_name

NEAREST = 0.02  # of the picture; two objects on one spot would have infinite weight


@dataclass(frozen=True)
class Placed:
    """A scene in a vocabulary's terms."""

    kinds: np.ndarray  # (objects,)
    places: np.ndarray  # (objects, 2)

    def swapped(self, place: int, kind: int) -> Placed:
        return Placed(np.where(np.arange(len(self.kinds)) == place, kind, self.kinds), self.places)


class Vocabulary:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.exact = {name: kind for kind, name in enumerate(names)}  # Bottle is not bottle.
        self.loose = {loose_name(name): kind for kind, name in enumerate(names)}

    def __len__(self) -> int:
        return len(self.names)

    def kind(self, name: str) -> int | None:
        return self.exact.get(name, self.loose.get(loose_name(name)))

    def place(self, scene: Scene) -> Placed:
        """Without the objects that it does not know."""
        known = [thing for thing in scene if self.kind(thing.name) is not None]
        places = np.array([(thing.x, thing.y) for thing in known], np.float32).reshape(-1, 2)
        return Placed(np.array([self.kind(thing.name) for thing in known], int), places)


def neighbours(scene: Placed, size: int) -> tuple[np.ndarray, np.ndarray]:
    """For each object, the others of each kind: counted, and weighted by 1 / sqrt(distance)."""
    members, others = np.eye(size, dtype=np.float32)[scene.kinds], 1 - np.eye(len(scene.kinds))
    distances = np.linalg.norm(scene.places[:, None] - scene.places, axis=-1)
    weights = others / np.sqrt(np.maximum(distances, NEAREST))
    return (others @ members).astype(np.float32), (weights @ members).astype(np.float32)


def of_objects(scene: Placed, embeddings: np.ndarray) -> np.ndarray:
    """Each object's own embedding beside its local embedding."""
    return np.hstack([embeddings[scene.kinds], neighbours(scene, len(embeddings))[1] @ embeddings])


def of_scene(scene: Placed, embeddings: np.ndarray) -> dict[str, np.ndarray]:
    cardinality = np.bincount(scene.kinds, minlength=len(embeddings)).astype(np.float32)
    location = np.zeros((len(embeddings), 2), np.float32)
    for place in np.argsort(-np.linalg.norm(scene.places - 0.5, axis=1)):  # The most central stays.
        location[scene.kinds[place]] = scene.places[place]
    return {
        "cardinality": cardinality,
        "location": location.ravel(),
        "embedding": cardinality @ embeddings,
    }
