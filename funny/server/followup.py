"""What happens to a finished job: the LLM's opinion, and its visitor's changes."""

import threading
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from funny.core.errors import BadInput, Cancelled
from funny.core.records import Clip
from funny.llm import endpoint, opinion
from funny.llm.prompts import Prompt
from funny.server.editing import Change, History
from funny.server.jobs import Job, Jobs, for_visitor


@dataclass
class State:
    prompt: Prompt | None = None  # None until the LLM is asked
    fraction: float | None = None  # None unless it is at work
    error: str | None = None
    stopped: bool = False  # before its last line, by Cancel or since no page was open
    stop: threading.Event = field(default_factory=threading.Event)
    lock: threading.RLock = field(default_factory=threading.RLock)  # never held during model work
    history: History = field(default_factory=History)


class FollowUp:
    def __init__(self, jobs: Jobs) -> None:
        self.jobs = jobs
        self.states: WeakKeyDictionary[object, State] = WeakKeyDictionary()

    def state(self, job: Job) -> State:
        return self.states.setdefault(job.ticket, State())

    def is_working(self, job: Job) -> bool:
        return not job.finished.is_set() or self.state(job).fraction is not None

    def watch(self, job: Job) -> None:
        """A local LLM starts by itself. An endpoint waits to be asked, since the text leaves."""
        state, ready = self.state(job), job.finished.is_set() and not job.error
        with state.lock:
            if ready and not (state.prompt or job.clip.analysis.llm or endpoint.host()):
                self.ask(job, Prompt())

    def ask(self, job: Job, prompt: Prompt) -> None:
        with (state := self._finished(job)).lock:
            job.show(opinion.forgotten(job.clip))
            state.prompt = prompt
            self.resume(job)

    def cancel(self, job: Job) -> None:
        """Stop the analysis, or else the LLM."""
        if not job.finished.is_set():
            job.workspace.cancel.set()
        with (state := self.state(job)).lock:
            if state.fraction is not None:
                state.stop.set()
                state.fraction, state.stopped = None, True
                job.version += 1

    def change(self, job: Job, change: Change) -> None:
        """The LLM goes on while the change is worked out, and then judges any new words."""
        state = self._finished(job)
        with state.history.lock:
            before = job.clip
            after = change(state.history.present(before))
            with state.lock:
                state.history.names = after.names
                job.other_versions = [v.clip for v in state.history.past + state.history.undone]
                job.show(_with_opinion(after.clip, job.clip))
                reworded = _texts(before) != _texts(after.clip)
                if state.fraction is not None or (reworded and state.prompt and not state.stopped):
                    self.resume(job)

    def resume(self, job: Job) -> None:
        """Ask the LLM about the lines that it has not judged."""
        with (state := self._finished(job)).lock:
            state.stop.set()
            state.stop, state.fraction = threading.Event(), state.fraction or 0
            state.error, state.stopped = None, False
            job.version += 1
            arguments = job, job.clip, state.prompt or Prompt(), state.stop
            threading.Thread(target=self._follow, args=arguments, daemon=True).start()

    def _finished(self, job: Job) -> State:
        if not job.finished.is_set():
            raise BadInput("Wait until the analysis has finished.")
        return self.state(job)

    def _follow(self, job: Job, clip: Clip, prompt: Prompt, stop: threading.Event) -> None:
        state, steps = self.state(job), opinion.stream(clip, prompt, stop)
        error, done = None, False
        try:
            while not done and self.jobs.get(job.token) and not job.is_abandoned:
                with nullcontext() if endpoint.host() else self.jobs.queue.when_idle(stop):
                    step = next(steps)
                with state.lock:
                    if stop.is_set():
                        return
                    state.fraction, done = step.fraction, step.stage == "done"
                    job.show(step.clip)
        except Cancelled:
            pass
        except Exception as failure:
            error = str(for_visitor(failure))
        with state.lock:
            if not stop.is_set():
                state.fraction, state.error, state.stopped = None, error, not done
                job.version += 1


def _texts(clip: Clip) -> list[str]:
    return [moment.text for moment in clip.analysis.moments]


def _with_opinion(clip: Clip, judged: Clip) -> Clip:
    """With what the LLM has said by now, about each line whose words are still the same."""
    latest, moments = judged.analysis, []
    for moment, theirs in zip(clip.analysis.moments, latest.moments, strict=True):
        score = theirs.llm_score if theirs.text == moment.text else None
        moments.append(moment if moment.llm_score == score else replace(moment, llm_score=score))
    analysis = replace(
        clip.analysis,
        moments=tuple(moments),
        notes=latest.notes,
        llm=latest.llm,
        llm_threshold=latest.llm_threshold,
    )
    return replace(clip, analysis=analysis)
