"""A scenes checkpoint at work: a layout in, each object's incongruity and replacements out."""

import difflib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from funny.runtime import hub
from funny.scenes import features
from funny.scenes.features import Placed, Vocabulary
from funny.scenes.layouts import Scene
from funny.scenes.networks import Expectation, Humour, incongruity

KIND = "funny-scenes"
SUGGESTIONS = 3


@dataclass(frozen=True)
class Judged:
    name: str
    x: float
    y: float
    incongruity: float | None = None  # None for a name outside the vocabulary
    replacements: Sequence[str] = ()  # that make the scene more ordinary
    odd_replacements: Sequence[str] = ()  # and less so
    humour: float | None = None  # the chance that it is what makes the scene funny


@dataclass(frozen=True)
class Verdict:
    objects: Sequence[Judged]
    incongruity: float | None = None  # of its oddest object
    funniness: float | None = None  # only from a checkpoint that was trained on ratings
    notes: Sequence[str] = ()

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class SceneModel(nn.Module):
    def __init__(self, names: Sequence[str], supports: int | None = None) -> None:
        super().__init__()
        self.vocabulary = Vocabulary(names)
        self.expectation = Expectation(len(names))
        # How many scenes hold both of two kinds; the last row and column stand for "any".
        self.together = nn.Buffer(torch.zeros(len(names) + 1, len(names) + 1, dtype=torch.int32))
        self.humour = None if supports is None else Humour(len(names), supports)

    @classmethod
    def load(cls, checkpoint: str) -> SceneModel:
        def build(stored: hub.Checkpoint) -> SceneModel:
            model = cls(**stored.config)
            model.load_state_dict(stored.weights)
            return model.eval()

        return hub.load_checkpoint(checkpoint, KIND, build)

    def save(self, folder: Path) -> None:
        supports = len(self.humour.duals) if self.humour else None
        config = {"names": self.vocabulary.names, "supports": supports}
        hub.write_checkpoint(folder, KIND, config, self.state_dict())

    @property
    def embeddings(self) -> np.ndarray:
        return self.expectation.embeddings.numpy()

    @torch.no_grad()
    def judge(self, scene: Scene) -> Verdict:
        objects = [Judged(thing.name, thing.x, thing.y) for thing in scene]
        known = [n for n, thing in enumerate(scene) if self.vocabulary.kind(thing.name) is not None]
        unknown = dict.fromkeys(t.name for n, t in enumerate(scene) if n not in known)
        notes = list(map(self._unknown, unknown))
        if not known:
            return Verdict(objects, notes=notes or ["No objects were found."])
        placed = self.vocabulary.place(scene)
        chances = self.expectation.chances(placed)
        oddness = incongruity(chances)[range(len(known)), placed.kinds]
        if len(known) == 1:
            oddness *= 0
            notes.append("One object alone has no surroundings to be out of place in.")
        plainer, odder, funny, funniness = chances, -chances, [None] * len(known), None
        if self.humour:
            own = torch.from_numpy(features.of_objects(placed, self.embeddings))
            plainer, odder = (self.humour.replacement[d](own).numpy() for d in Humour.DIRECTIONS)
            funny = (
                self.humour.which["plainer"](own)
                .softmax(1)[:, 1]
                .double()
                .round(decimals=4)
                .tolist()
            )
            funniness = round(float(self.humour.funniness(self.describe([placed]))[0]), 2)
        for row, (place, kind) in enumerate(zip(known, placed.kinds, strict=True)):
            objects[place] = replace(
                objects[place],
                incongruity=round(float(oddness[row]), 4),
                replacements=self._best(plainer[row], kind),
                odd_replacements=self._best(odder[row], kind),
                humour=funny[row],
            )
        return Verdict(objects, round(float(oddness.max()), 4), funniness, notes)

    def describe(self, scenes: Sequence[Placed]) -> np.ndarray:
        """The scene-level features, one row a scene."""
        parts = (features.of_scene(scene, self.embeddings).values() for scene in scenes)
        return np.array([np.concatenate(list(part)) for part in parts], np.float32)

    def _best(self, scores: np.ndarray, own: int) -> list[str]:
        kinds = [kind for kind in np.argsort(-scores) if kind != own]
        return [self.vocabulary.names[kind] for kind in kinds[:SUGGESTIONS]]

    def _unknown(self, name: str) -> str:
        close = difflib.get_close_matches(name.casefold(), self.vocabulary.names, 1)
        hint = f"; the nearest name is “{close[0]}”" if close else ""
        return f"The model does not know “{name}”, so it is left out{hint}."
