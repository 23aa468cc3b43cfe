"""Pictures as the input of a vision model."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import ImageProcessingMixin
from transformers.utils.constants import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD


def normalised_pixels(pictures: Sequence[np.ndarray], model: Any = None) -> Tensor:
    """With the statistics of the transformers `model`'s image processor, or else ImageNet's."""
    config = {} if model is None else _processor_config(model.name_or_path)
    mean = config.get("image_mean") or IMAGENET_DEFAULT_MEAN
    deviation = config.get("image_std") or IMAGENET_DEFAULT_STD
    scaled = (np.stack(pictures) / 255 - mean) / deviation
    return torch.from_numpy(scaled).permute(0, 3, 1, 2).float()


@cache
def _processor_config(folder: str) -> dict[str, Any]:
    with suppress(OSError):  # A folder of weights need not have one.
        return ImageProcessingMixin.get_image_processor_dict(folder)[0]
    return {}
