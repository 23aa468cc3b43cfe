"""The queue: a few jobs run at once, and one that has had more of the machine gives way.

A question, such as a what-if, is brief work for the models. Many of them could crowd out every
analysis, so beside other jobs they go one at a time, with a rest after each.
"""

import itertools
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from funny.core.errors import Cancelled

QUANTUM_SECONDS = 30
POLL_SECONDS = 0.05
WAITING_POLL_SECONDS = 0.2  # A change in the queue wakes a waiting job at once.
REST_FACTOR, MAX_REST_SECONDS = 3, 6  # times as long as the question took

_arrivals = itertools.count()


@dataclass(eq=False)
class Ticket:
    cancel: threading.Event
    is_question: bool = False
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
        self.resting_until = 0.0

    def place(self, ticket: Ticket) -> int | None:
        """From 1; None unless it has to wait."""
        with self.changed:
            if ticket not in self.waiting:
                return None
            if ticket not in (order := self._order()):
                return len(order) + 1
            place = order.index(ticket) + 1 - (self.workers - len(self.running))
            return place if place > 0 else None

    @contextmanager
    def turn(self, ticket: Ticket) -> Iterator[None]:
        try:
            self._wait(ticket)
            yield
        finally:
            with self.changed:
                self.waiting.discard(ticket)
                self._leave(ticket)
                self.changed.notify_all()

    def give_way(self, ticket: Ticket) -> None:
        """A running job calls this between its steps."""
        with self.changed:
            self._leave(ticket)
            if ticket.is_question:
                ticket.number = next(_arrivals)
            self._wait(ticket, keeps_place=not ticket.is_question)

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

    def _leave(self, ticket: Ticket) -> None:
        if ticket in self.running:
            self.running.remove(ticket)
            taken = time.monotonic() - ticket.since
            ticket.served += taken
            if ticket.is_question:
                self.resting_until = time.monotonic() + min(REST_FACTOR * taken, MAX_REST_SECONDS)

    def _wait(self, ticket: Ticket, *, keeps_place: bool = False) -> None:
        with self.changed:
            self.waiting.add(ticket)
            keeps_place = keeps_place and all(ticket.level <= t.level for t in self._order())
            self.changed.notify_all()
            while not ticket.cancel.is_set() and not keeps_place and self.place(ticket):
                self.changed.wait(WAITING_POLL_SECONDS)
            if ticket.cancel.is_set():
                raise Cancelled("Cancelled.")
            self.waiting.remove(ticket)
            self.running.add(ticket)
            ticket.since = time.monotonic()

    def _order(self) -> list[Ticket]:
        """Those that wait only for a place."""
        order = sorted(self.waiting, key=lambda ticket: (ticket.level, ticket.number))
        if all(ticket.is_question for ticket in self.waiting | self.running):
            return order
        is_asked = any(ticket.is_question for ticket in self.running)
        questions = (ticket for ticket in order if ticket.is_question)
        due = None if is_asked or time.monotonic() < self.resting_until else next(questions, None)
        return [ticket for ticket in order if not ticket.is_question or ticket is due]
