"""The queue: a few jobs run at once, and one that has had more of the machine gives way."""

import itertools
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from funny.core.errors import Cancelled

QUANTUM_SECONDS = 30
POLL_SECONDS = 0.05

_arrivals = itertools.count()


@dataclass(eq=False)
class Ticket:
    cancel: threading.Event
    number: int = field(default_factory=lambda: next(_arrivals))
    is_long: bool = False  # A long recording starts one level down.
    served: float = 0  # seconds, up to `since`
    since: float = 0

    @property
    def level(self) -> int:
        level = int(self.served // QUANTUM_SECONDS)
        return level + 1 if self.is_long else level


class Queue:
    def __init__(self, workers: int) -> None:
        self.workers = workers
        self.waiting: set[Ticket] = set()
        self.running: set[Ticket] = set()
        self.changed = threading.Condition()
        self.background = threading.Lock()

    def place(self, ticket: Ticket) -> int | None:
        """From 1; None unless it has to wait."""
        with self.changed:
            if ticket not in self.waiting:
                return None
            place = self._order().index(ticket) + 1 - (self.workers - len(self.running))
            return place if place > 0 else None

    @contextmanager
    def turn(self, ticket: Ticket) -> Iterator[None]:
        try:
            self._wait(ticket)
            yield
        finally:
            with self.changed:
                self.waiting.discard(ticket)
                self.running.discard(ticket)
                self.changed.notify_all()

    def give_way(self, ticket: Ticket) -> None:
        """A running job calls this between its steps."""
        with self.changed:
            ticket.served += time.monotonic() - ticket.since
            self.running.discard(ticket)
            self._wait(ticket, keeps_place=True)

    @contextmanager
    def when_idle(self, cancel: threading.Event) -> Iterator[None]:
        """One step of background work, at a time when no job waits or runs."""
        while self.waiting or self.running or not self.background.acquire(timeout=POLL_SECONDS):
            if cancel.wait(POLL_SECONDS):
                raise Cancelled("Cancelled.")
        try:
            yield
        finally:
            self.background.release()

    def _wait(self, ticket: Ticket, *, keeps_place: bool = False) -> None:
        with self.changed:
            keeps_place = keeps_place and all(ticket.level <= t.level for t in self.waiting)
            self.waiting.add(ticket)
            self.changed.notify_all()
            while not ticket.cancel.is_set() and not keeps_place and self.place(ticket):
                self.changed.wait(POLL_SECONDS)
            if ticket.cancel.is_set():
                raise Cancelled("Cancelled.")
            self.waiting.remove(ticket)
            self.running.add(ticket)
            ticket.since = time.monotonic()

    def _order(self) -> list[Ticket]:
        return sorted(self.waiting, key=lambda ticket: (ticket.level, ticket.number))
