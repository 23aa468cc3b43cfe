"""Pictures as the input of a vision model."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_STD = (0.229, 0.224, 0.225)


def normalised_pixels(pictures: Sequence[np.ndarray]) -> Tensor:
    scaled = (np.stack(pictures) / 255 - IMAGENET_MEAN) / IMAGENET_STD
    return torch.from_numpy(scaled).permute(0, 3, 1, 2).float()
