"""Where the models run, and in what precision."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

import joblib
import torch
from threadpoolctl import threadpool_limits

from funny.core.errors import FunnyError
from funny.core.settings import settings
from funny.runtime import gpu_memory

BATCH = {"cpu": 16, "cuda": 64}

log = logging.getLogger(__name__)


@cache
def device() -> torch.device:
    """Every model asks for this before it runs, so the threads are settled here too."""
    keep_to_cpu_quota()
    wanted = settings().device
    if wanted == "cpu":
        return torch.device("cpu")
    if not torch.cuda.is_available():
        if wanted == "cuda":
            raise FunnyError("FUNNY_DEVICE is cuda, but PyTorch finds no CUDA device.")
        return torch.device("cpu")
    if _gpu_is_too_old():
        problem = f"{torch.cuda.get_device_name()} is too old for PyTorch {torch.__version__}"
        if wanted == "cuda":
            raise FunnyError(f"FUNNY_DEVICE is cuda, but {problem}.")
        log.warning("The GPU %s, so the models run on the CPU.", problem)
        return torch.device("cpu")
    return torch.device("cuda")


def keep_to_cpu_quota() -> None:
    """In a container the libraries count the host's cores, and so many threads use up the quota."""
    if (cores := joblib.cpu_count()) < torch.get_num_threads():
        torch.set_num_threads(cores)
        threadpool_limits(cores)


def _gpu_is_too_old() -> bool:
    """PyTorch lists such a GPU as available, and then fails at its first operation."""
    built_for = re.findall(r"sm_(\d+)", " ".join(torch.cuda.get_arch_list()))
    major, minor = torch.cuda.get_device_capability()
    return 10 * major + minor < min(map(int, built_for), default=0)


@cache
def encoder_dtype() -> torch.dtype:
    """Half precision where the hardware has instructions for it; emulated, it is slower."""
    if device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return torch.bfloat16 if native else torch.float16
    return torch.bfloat16 if has_avx512("bf16") else torch.float32


def has_avx512(extension: str) -> bool:
    """Whether the processor has it, and PyTorch has not been told to keep to AVX2."""
    is_allowed = torch.backends.cpu.get_cpu_capability() == "AVX512"
    return is_allowed and bool(torch.cpu.get_capabilities().get(f"avx512_{extension}"))


def has_cpu_bfloat16() -> bool:
    return device().type == "cpu" and encoder_dtype() == torch.bfloat16


def in_batches[T, U](items: Sequence[T], work: Callable[[Sequence[T]], Iterable[U]]) -> Iterator[U]:
    """The batch is halved whenever the GPU's memory runs out."""
    size, done = BATCH[device().type], 0
    while batch := items[done : done + size]:
        try:
            outputs = list(work(batch))
        except RuntimeError as error:
            if len(batch) == 1 or not gpu_memory.ran_out(error):
                raise
            size = len(batch) // 2
        else:
            done += len(batch)
            yield from outputs
