"""The smile detector: logistic regression on a face's gradients and frozen deep features."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from transformers import AutoModel

from funny.runtime import hub
from funny.runtime.hardware import in_batches
from funny.runtime.pixels import normalised_pixels

KIND = "funny-smile"
HOG_SIDE = 64
GRID = 8  # patches on each side of a face
# The mouth, the cheeks and the eyes, as rows and columns of patches.
REGIONS = ((slice(5, 7), [3, 4]), (slice(4, 7), [1, 2, 5, 6]), (slice(1, 4), [1, 2, 3, 4, 5, 6]))


class SmileDetector:
    def __init__(self, encoder: str, layers: Sequence[int]) -> None:
        self.config, self.layers = {"encoder": encoder, "layers": layers}, layers
        self.model = hub.load_backbone(AutoModel, encoder, num_hidden_layers=max(layers))
        self.gradients = cv2.HOGDescriptor((HOG_SIDE, HOG_SIDE), (16, 16), (8, 8), (8, 8), 9)
        deep = len(layers) * len(REGIONS) * self.model.config.hidden_size
        self.head = torch.nn.Linear(deep + self.gradients.getDescriptorSize(), 1)

    @classmethod
    def load(cls, checkpoint: str) -> SmileDetector:
        def build(stored: hub.Checkpoint) -> SmileDetector:
            detector = cls(**stored.config)
            detector.head.load_state_dict(stored.weights)
            return detector

        return hub.load_checkpoint(checkpoint, KIND, build)

    def save(self, folder: Path) -> None:
        hub.write_checkpoint(folder, KIND, self.config, self.head.state_dict())

    @torch.no_grad()
    def features(self, faces: Sequence[np.ndarray]) -> Tensor:
        pixels = normalised_pixels(faces, self.model).to(self.model.device, self.model.dtype)
        states, parts = self.model(pixels, output_hidden_states=True).hidden_states, []
        for state in (states[layer][:, 1:].float().cpu() for layer in self.layers):
            patches = functional.layer_norm(state, state.shape[-1:]).unflatten(1, (GRID, GRID))
            parts += [patches[:, rows, columns].mean((1, 2)) for rows, columns in REGIONS]
        greys = (cv2.cvtColor(face, cv2.COLOR_RGB2GRAY) for face in faces)
        small = (cv2.resize(g, (HOG_SIDE, HOG_SIDE), interpolation=cv2.INTER_AREA) for g in greys)
        gradients = np.array([self.gradients.compute(grey) for grey in small])
        return torch.cat([*parts, torch.from_numpy(gradients)], 1)

    @torch.no_grad()
    def __call__(self, faces: Sequence[np.ndarray]) -> list[float]:
        return list(in_batches(faces, self._chances))

    def _chances(self, faces: Sequence[np.ndarray]) -> list[float]:
        """Each face is judged together with its mirror image."""
        both = self.features(faces) + self.features([face[:, ::-1] for face in faces])
        return self.head(both / 2)[:, 0].sigmoid().tolist()
