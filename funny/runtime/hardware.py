"""Where the models run, and in what precision."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import TypeVar

import torch

from funny.core.errors import FunnyError
from funny.core.settings import settings

BATCH = {"cpu": 16, "cuda": 64}

T = TypeVar("T")
U = TypeVar("U")


@cache
def device() -> torch.device:
    wanted, present = settings().device, torch.cuda.is_available()
    if wanted == "cuda" and not present:
        raise FunnyError("FUNNY_DEVICE is cuda, but PyTorch finds no CUDA device.")
    return torch.device("cuda" if present and wanted != "cpu" else "cpu")


@cache
def encoder_dtype() -> torch.dtype:
    """Half precision where the hardware has instructions for it; emulated, it is slower."""
    if device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def has_cpu_bfloat16() -> bool:
    return device().type == "cpu" and encoder_dtype() == torch.bfloat16


def in_batches(items: Sequence[T], work: Callable[[Sequence[T]], Iterable[U]]) -> Iterator[U]:
    """The batch is halved whenever the GPU's memory runs out."""
    size, done = BATCH[device().type], 0
    while batch := items[done : done + size]:
        try:
            outputs = list(work(batch))
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise FunnyError(
                    "The GPU is out of memory; free it, or set FUNNY_DEVICE=cpu."
                ) from None
            size = len(batch) // 2
        else:
            done += len(batch)
            yield from outputs
