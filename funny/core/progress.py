"""Progress bars for long work, on standard error."""

import sys
from collections.abc import Iterable
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")


def track(items: Iterable[T], description: str) -> Iterable[T]:
    return tqdm(items, description, **_style())


def counter(description: str, total: int) -> tqdm:
    return tqdm(None, description, total, **_style())


def _style() -> dict[str, Any]:
    """In a log file, where a bar cannot redraw itself, it moves twice a minute."""
    seconds = 0.2 if sys.stderr.isatty() else 30
    return {"delay": 1, "mininterval": seconds, "maxinterval": seconds, "leave": False}
