"""Tells a GPU that has run out of memory from other failures, without importing PyTorch."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from funny.core.errors import FunnyError

MESSAGE = "The GPU is out of memory; free it, or set FUNNY_DEVICE=cpu."
# PyTorch has a class for it. CTranslate2, cuBLAS and cuDNN give a plain RuntimeError.
_SIGNS = re.compile(r"^OutOfMemoryError|CUDA.*out of memory|_STATUS_ALLOC_FAILED")


def ran_out(error: BaseException | None) -> bool:
    """Also if that was the cause of another error, such as a model that could not be loaded."""
    while error:
        if isinstance(error, RuntimeError) and _SIGNS.search(repr(error)):
            return True
        error = error.__cause__
    return False


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if ran_out(error):
            raise FunnyError(MESSAGE) from None
        raise
