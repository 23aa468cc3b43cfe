"""What happens to a finished job: the LLM's opinion, and corrections to its transcript."""

import threading
from contextlib import nullcontext
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from funny.core.errors import BadInput, Cancelled
from funny.llm import endpoint, opinion
from funny.llm.prompts import Prompt
from funny.runtime.model_thread import in_turn
from funny.server.jobs import Job, Jobs, for_visitor


@dataclass
class State:
    prompt: Prompt | None = None  # None until the LLM is asked
    fraction: float | None = None  # None unless it is at work
    error: str | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    lock: threading.RLock = field(default_factory=threading.RLock)


class FollowUp:
    def __init__(self, jobs: Jobs) -> None:
        self.jobs = jobs
        self.states: WeakKeyDictionary[object, State] = WeakKeyDictionary()

    def state(self, job: Job) -> State:
        return self.states.setdefault(job.ticket, State())

    def watch(self, job: Job) -> None:
        """A local LLM starts by itself. An endpoint waits to be asked, since the text leaves."""
        state, ready = self.state(job), job.finished.is_set() and not job.error
        with state.lock:
            if ready and not (state.prompt or job.clip.analysis.llm or endpoint.host()):
                self.ask(job, Prompt())

    def ask(self, job: Job, prompt: Prompt) -> None:
        with (state := self._finished(job)).lock:
            self.stop(job)
            job.show(opinion.forgotten(job.clip))
            state.prompt = prompt
            self._resume(job)

    def correct(self, job: Job, index: int, text: str, speaker: str) -> None:
        def corrected() -> None:
            from funny.scoring import explain

            job.show(explain.corrected(job.clip, {index: (text, speaker)}))

        with (state := self._finished(job)).lock:
            self.stop(job)
            try:
                in_turn(corrected)
            finally:
                if state.prompt:
                    self._resume(job)

    def stop(self, job: Job) -> None:
        with (state := self.state(job)).lock:
            state.stop.set()
            state.fraction = None

    def _finished(self, job: Job) -> State:
        if not job.finished.is_set():
            raise BadInput("Wait until the analysis has finished.")
        return self.state(job)

    def _resume(self, job: Job) -> None:
        state = self.state(job)
        state.stop, state.fraction, state.error = threading.Event(), 0, None
        steps = opinion.stream(job.clip, state.prompt or Prompt(), stop := state.stop)

        def follow() -> None:
            error = None
            try:
                while self.jobs.get(job.token) and not job.is_abandoned:
                    with nullcontext() if endpoint.host() else self.jobs.queue.when_idle(stop):
                        step = next(steps, None)
                    with state.lock:
                        if not step or stop.is_set():
                            break
                        state.fraction = step.fraction
                        job.show(step.clip)
            except Cancelled:
                pass
            except Exception as failure:
                error = str(for_visitor(failure))
            with state.lock:
                if not stop.is_set():
                    state.fraction, state.error = None, error
                    job.version += 1

        threading.Thread(target=follow, daemon=True).start()
