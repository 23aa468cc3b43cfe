"""Visitors' work, which runs in the background, each job in a folder that expires."""

import logging
import math
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from funny import scoring
from funny.core import unfinished
from funny.core.child import stopped_by
from funny.core.errors import Busy, Cancelled, DiskFull, FunnyError, is_disk_full
from funny.core.records import Analysis, Clip, Request, Stage
from funny.core.sample import Sketch
from funny.core.settings import MEGABYTE, settings
from funny.media.decoded_files import STILLS
from funny.media.recording import Workspace
from funny.pipeline import clip_cache, downloading, saved
from funny.pipeline.preloading import LOADERS
from funny.runtime.model_thread import import_in_turn, in_turn
from funny.server import memory
from funny.server.disk import FULL, Disk
from funny.server.job_queue import Queue, Ticket

LONG_SECONDS = 300
RETRY_SECONDS = 30  # after a full disk
# Among the LOADERS, these are downloaded beside the models' thread.
DETECTOR, TEXT_MODEL = "the laughter detector", "the text model"

log = logging.getLogger(__name__)


@dataclass
class Job:
    token: str  # unguessable; whoever has it may see the result
    title: str
    workspace: Workspace
    ticket: Ticket
    clip: Clip
    stage: Stage = "decoding"
    fraction: float = 0
    version: int = 0  # counts the changes to `clip`
    synthetic: bool = False
    prepared: dict[str, str] = field(default_factory=dict)  # the address of an example or episode
    shared: Clip | None = None  # keeps a prepared clip in memory for the next visitor
    result: Any = None
    error: FunnyError | None = None
    finished: threading.Event = field(default_factory=threading.Event)
    finished_at: float = math.inf
    watched_at: float = field(default_factory=time.monotonic)
    was_abandoned: bool = False
    stopped_by: Busy | None = None  # the limit for which it was cancelled
    other_versions: Sequence[Clip] = ()  # those that undo and redo keep
    weighed: tuple[int, int] = (-1, 0)  # a version, and its bytes

    def show(self, clip: Clip) -> None:
        self.clip = replace(clip, analysis=replace(clip.analysis, file=self.title))
        self.version += 1

    @property
    def memory(self) -> int:
        """In bytes, without what it shares with other visitors."""
        if self.weighed[0] != (version := self.version):
            self.weighed = version, memory.size_of([self.clip, *self.other_versions], self.shared)
        return memory.JOB_BYTES + self.weighed[1]

    @property
    def is_abandoned(self) -> bool:
        return time.monotonic() - self.watched_at > 60 * settings().grace_minutes

    @property
    def seconds_left(self) -> float:
        """Until it is deleted. Each use starts the count again."""
        used_at = max(self.finished_at, self.watched_at)
        return used_at + 60 * settings().keep_minutes - time.monotonic()

    @property
    def address(self) -> dict[str, str]:
        """How a link names it. That of a prepared clip never expires."""
        return self.prepared or {"job": self.token}


class Jobs:
    def __init__(self, folder: Path, disk: Disk | None = None) -> None:
        self.folder, self.disk = folder, disk or Disk(folder)
        self.queue = Queue(settings().workers)
        self.jobs: dict[str, Job] = {}
        self.shared: WeakValueDictionary[Hashable, Clip] = WeakValueDictionary()
        self.lock = threading.Lock()
        self.loading: str | None = "the models"  # None once they are ready
        self.load_error: str | None = None
        self.changed_at = 0.0  # when a job last ended or was removed

    def get(self, token: str) -> Job | None:
        return self.jobs.get(token)

    def unfinished(self) -> list[Job]:
        return [job for job in list(self.jobs.values()) if not job.finished.is_set()]

    def queue_refusal(self, *, is_question: bool = False) -> Busy | None:
        """Questions are counted apart, so that they never keep an analysis out."""
        alike = sum(job.ticket.is_question == is_question for job in self.unfinished())
        if alike < settings().max_jobs:
            return None
        others = "questions" if is_question else "clips"
        return Busy(f"The server is busy with other {others}; try again in a minute.")

    def memory_refusal(self) -> Busy | None:
        jobs = list(self.jobs.values())
        shared = {id(job.shared): job.shared for job in jobs if job.shared}
        held = sum(job.memory for job in jobs) + memory.size_of(shared.values())
        if held < settings().visitors_memory_mb * MEGABYTE:
            return None
        return Busy("The server is busy, and has no room for more results; try again later.")

    def check_queue(self, *, is_question: bool = False) -> None:
        if refusal := self.queue_refusal(is_question=is_question):
            raise refusal

    def check_memory(self) -> None:
        if refusal := self.memory_refusal():
            raise refusal

    def create(self, title: str, *, preview: bool = False, is_question: bool = False) -> Job:
        """A job with an empty folder, in which the caller may put the inputs."""
        if not is_question:
            self.disk.check()
        if preview:  # Only the page's results stay after their request.
            self.check_memory()
        with self.lock:
            self.check_queue(is_question=is_question)
            job = self._new(title, preview, is_question)
            job.workspace.folder.mkdir(parents=True)
            self.jobs[job.token] = job
        return job

    def open(self, clip: Clip) -> Job:
        """A job that is finished already, and so needs no place in the queue."""
        self.check_memory()
        job = self._new(clip.analysis.file, preview=True)
        job.show(clip)
        job.stage = "done"
        self._finish(job)
        self.jobs[job.token] = job
        return job

    def open_sketch(self, sketch: Sketch) -> Job:
        if clip_cache.sketch_is_ready(sketch):
            job = self._open_shared(sketch, lambda: clip_cache.sketch_clip(sketch))
        else:
            job = self.create(sketch.title, preview=True)
            self.analyse(job, sketch.request)
        job.synthetic, job.prepared = True, {"example": sketch.slug}
        return job

    def open_episode(self, episode: int, folder: Path) -> Job:
        indexed_at = (folder / saved.ANALYSIS).stat().st_mtime_ns
        job = self._open_shared((folder, indexed_at), lambda: saved.open_clip(folder))
        job.prepared = {"episode": str(episode)}
        return job

    def start(self, job: Job, work: Callable[[], object]) -> None:
        """What `work` returns becomes the job's `result`."""
        threading.Thread(target=self._run, args=(job, work), daemon=True).start()

    def analyse(self, job: Job, request: Request, *, laughs_only: bool = False) -> None:
        def work() -> None:
            import_in_turn("funny.pipeline.analysing")
            from funny.pipeline import analysing

            stream = analysing.stream_laughs if laughs_only else analysing.stream
            with closing(stream(request, job.workspace)) as steps:
                for step in steps:
                    job.stage, job.fraction = step.stage, step.fraction
                    job.show(step.clip)
                    job.ticket.is_long = step.clip.analysis.duration > LONG_SECONDS
                    if step.stage != "done":
                        self.queue.give_way(job.ticket)
            if self.load_error and not self.loading:  # The cause may have gone.
                threading.Thread(
                    target=self.load_models, args=[threading.Event()], daemon=True
                ).start()

        self.start(job, work)

    def remove(self, job: Job) -> None:
        job.workspace.cancel.set()
        self.jobs.pop(job.token, None)
        shutil.rmtree(job.workspace.folder, ignore_errors=True)
        self.changed_at = time.monotonic()

    def expire(self) -> None:
        for job in list(self.jobs.values()):
            if job.seconds_left <= 0:
                self.remove(job)
            elif job.is_abandoned and not job.finished.is_set():
                job.was_abandoned = True
                job.workspace.cancel.set()

    def delete_orphans(self) -> None:
        """Work for a job that has been removed may have made its folder again."""
        with self.lock:
            orphans = [folder for folder in self.folder.glob("*") if folder.name not in self.jobs]
        for folder in orphans:
            shutil.rmtree(folder, ignore_errors=True)

    def cancel_all(self) -> None:
        for job in list(self.jobs.values()):
            job.workspace.cancel.set()

    def load_models(self, stop: threading.Event) -> None:
        """Load ahead of the first visitor. A job tries again if this fails."""
        while self._load(stop) and not stop.wait(RETRY_SECONDS):
            pass

    def _load(self, stop: threading.Event) -> bool:
        """Whether a full disk stopped it, which may pass."""
        try:
            import_in_turn("funny.pipeline.analysing")
            for number, (name, load) in enumerate(LOADERS.items(), 1):
                place = f"({number} of {len(LOADERS)})"
                if name == TEXT_MODEL and not scoring.text_model_is_here():
                    self.loading = f"{name}, which is downloading {place}"
                    scoring.download_text_model()  # Meanwhile the models' thread can transcribe.
                self.loading = f"{name} {place}"
                if name == DETECTOR:
                    downloading.fetch_detector(stop)
                in_turn(load, stop)
            self.load_error = None
        except Cancelled:
            pass
        except Exception as error:
            if is_disk_full(error) or isinstance(error, FunnyError):
                self.load_error = str(for_visitor(error))
                log.error("%s", error)
                return is_disk_full(error)
            self.load_error = (
                f"Loading {self.loading} failed ({type(error).__name__}); "
                "the server's log has the details."
            )
            log.exception("Loading %s failed", self.loading)
        finally:
            self.loading = None
        return False

    def _open_shared(self, key: Hashable, read: Callable[[], Clip]) -> Job:
        clip = self.shared.get(key) or self.shared.setdefault(key, read())
        job = self.open(clip)
        job.shared = clip
        return job

    def _new(self, title: str, preview: bool, is_question: bool = False) -> Job:
        token = secrets.token_urlsafe(24)
        minutes = settings().max_web_minutes
        workspace = Workspace(self.folder / token, preview, minutes, may_copy=True)
        ticket = Ticket(workspace.cancel, is_question)
        return Job(token, title, workspace, ticket, Clip(Analysis(title, 0)))

    def _run(self, job: Job, work: Callable[[], object]) -> None:
        try:
            with self.queue.turn(job.ticket), stopped_by(job.workspace.cancel):
                job.result = work()
        except Exception as error:
            job.error = job.stopped_by or for_visitor(error)
            if isinstance(job.error, Busy):  # What it has found takes the room that is lacking.
                job.clip = Clip(Analysis(job.title, 0))
            job.show(_marked_unfinished(job.clip, job.error))
        finally:
            if job.token not in self.jobs:  # removed while it ran
                self.remove(job)
            _delete_needless_files(job)
            self._finish(job)

    def _finish(self, job: Job) -> None:
        job.finished_at = self.changed_at = time.monotonic()
        job.finished.set()
        job.version += 1


def _delete_needless_files(job: Job) -> None:
    """A job that has failed keeps only what its page can still play."""
    folder, preview = job.workspace.folder, job.clip.preview
    shutil.rmtree(job.workspace.features, ignore_errors=True)
    if job.error and not preview:
        shutil.rmtree(folder, ignore_errors=True)
    elif job.error and preview:
        original = job.clip.original.file if job.clip.original else None
        for file in set(folder.rglob("*")) - {preview, preview.with_name(STILLS), original}:
            with suppress(OSError):  # A folder stays.
                file.unlink()


def _marked_unfinished(clip: Clip, error: FunnyError) -> Clip:
    """So that no export of it looks complete."""
    reason = "it failed, so later lines and laughs may be missing."
    if isinstance(error, Cancelled):
        reason = unfinished.CANCELLED
    return replace(clip, analysis=unfinished.marked(clip.analysis, reason))


def for_visitor(error: Exception) -> FunnyError:
    """Other errors may name the server's paths, so they go to the log alone.

    It is a new error, since a traceback would keep all that the work had in memory.
    """
    if is_disk_full(error):
        return DiskFull(FULL)
    if isinstance(error, FunnyError):
        return type(error)(*error.args)
    log.error("A job failed", exc_info=error)
    return FunnyError("That failed on the server; its log has the details.")
