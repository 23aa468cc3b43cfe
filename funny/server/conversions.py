"""Videos that a visitor's browser cannot play, converted one at a time while their page asks."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from funny.core.errors import Cancelled
from funny.media import conversion
from funny.server.jobs import Job, Jobs, for_visitor

PATIENCE_SECONDS = 90  # A browser wakes a tab in the background only once a minute.
HURRIED_SECONDS = 5  # the patience while other work wants the processor


@dataclass
class _Order:
    asked_at: float = field(default_factory=time.monotonic)
    fraction: float = 0
    done: Future[None] | None = None


class Conversions:
    """They need no place in the queue, since the decoder runs at a low priority."""

    def __init__(self, jobs: Jobs) -> None:
        self.jobs, self.thread = jobs, ThreadPoolExecutor(1, "conversions")
        self.orders: WeakKeyDictionary[object, _Order] = WeakKeyDictionary()
        self.asked_at = 0.0  # for any video
        self.is_stopped = False

    def ask(self, job: Job) -> float:
        """The fraction done, which is 1 only when it can be played. A failure is raised once."""
        if conversion.ready_video(job.clip):
            return 1
        order = self.orders.setdefault(job.ticket, _Order())
        self.asked_at = order.asked_at = time.monotonic()
        if order.done and order.done.done():
            error, order.done = order.done.exception(), None
            if isinstance(error, Exception) and not isinstance(error, Cancelled):
                raise for_visitor(error)
        if not order.done and job.finished.is_set():  # The scores come first.
            self.jobs.disk.check()
            order.done = self.thread.submit(self._convert, job, order)
        return order.fraction

    def stop(self) -> None:
        self.is_stopped = True

    def _convert(self, job: Job, order: _Order) -> None:
        def step(fraction: float) -> None:
            if self._has_left(order) or self.is_stopped or not self.jobs.get(job.token):
                raise Cancelled("Cancelled.")
            self.jobs.disk.check()
            order.fraction = fraction

        try:
            step(0)
            conversion.video(job.clip, step)
        finally:
            order.fraction = 0

    def _has_left(self, order: _Order) -> bool:
        now = time.monotonic()
        is_hurried = now - self.asked_at < HURRIED_SECONDS or bool(self.jobs.unfinished())
        return now - order.asked_at > (HURRIED_SECONDS if is_hurried else PATIENCE_SECONDS)
