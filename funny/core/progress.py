"""Progress bars for long work, on standard error."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def track[T](items: Iterable[T], description: str) -> Iterable[T]:
    return tqdm(items, description, **_style())


def counter(description: str, total: int) -> tqdm:
    return tqdm(None, description, total, **_style())


class Stages:
    """One bar for work that goes through named stages. It can be used again after `close`."""

    def __init__(self) -> None:
        self.bar: tqdm | None = None

    def show(self, stage: str, fraction: float) -> None:
        if self.bar is None:
            self.bar = tqdm(total=1, bar_format="{l_bar}{bar}| {elapsed}", miniters=0, **_style())
        self.bar.set_description(stage, refresh=False)
        self.bar.n = self.bar.last_print_n = fraction  # A new stage starts from 0 again.
        self.bar.update(0)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
            self.bar = None


def _style() -> dict[str, Any]:
    """In a log file, where a bar cannot redraw itself, it moves twice a minute."""
    seconds = 0.2 if sys.stderr.isatty() else 30
    return {"delay": 1, "mininterval": seconds, "maxinterval": seconds, "leave": False}
