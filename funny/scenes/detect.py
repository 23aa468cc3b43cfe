"""The objects in a picture, by DETR."""

import numpy as np
import torch
from PIL import Image
from transformers import AutoModelForObjectDetection

from funny.runtime import hub
from funny.runtime.pixels import normalised_pixels
from funny.scenes.layouts import Thing

SHORT_SIDE, LONG_SIDE = 600, 1000  # pixels, at most
MIN_CONFIDENCE = 0.85


class ObjectDetector:
    def __init__(self, name: str) -> None:
        self.model = hub.load_backbone(AutoModelForObjectDetection, name, dtype=torch.float32)

    @torch.no_grad()
    def __call__(self, image: Image.Image) -> list[Thing]:
        """From left to right."""
        scale = min(SHORT_SIDE / min(image.size), LONG_SIDE / max(image.size))
        size = max(32, round(image.width * scale)), max(32, round(image.height * scale))
        pixels = normalised_pixels([np.asarray(image.resize(size))], self.model)
        output = self.model(pixels.to(self.model.device))
        confidence, labels = output.logits[0].softmax(-1)[:, :-1].max(-1)  # The last is "nothing".
        things = [
            Thing(name=self.model.config.id2label[label], x=round(x, 3), y=round(y, 3))
            for sure, label, (x, y, *_) in zip(
                confidence.tolist(), labels.tolist(), output.pred_boxes[0].tolist(), strict=True
            )
            if sure >= MIN_CONFIDENCE
        ]
        return sorted((thing for thing in things if thing.name != "N/A"), key=lambda t: t.x)
