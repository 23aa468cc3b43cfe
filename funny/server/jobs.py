"""Visitors' work, which runs in the background, each job in a folder that expires."""

import errno
import logging
import math
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from funny import scoring
from funny.core import unfinished
from funny.core.errors import Busy, Cancelled, FunnyError
from funny.core.records import Analysis, Clip, Request, Stage
from funny.core.sample import Sketch
from funny.core.settings import settings
from funny.media.recording import Workspace
from funny.pipeline import clip_cache, downloading, saved
from funny.pipeline.preloading import LOADERS
from funny.runtime.model_thread import import_in_turn, in_turn
from funny.server.job_queue import Queue, Ticket

LONG_SECONDS = 300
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

    def show(self, clip: Clip) -> None:
        self.clip = replace(clip, analysis=replace(clip.analysis, file=self.title))
        self.version += 1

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
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.queue = Queue(settings().workers)
        self.jobs: dict[str, Job] = {}
        self.shared: WeakValueDictionary[Hashable, Clip] = WeakValueDictionary()
        self.lock = threading.Lock()
        self.loading: str | None = "the models"  # None once they are ready
        self.load_error: str | None = None

    def get(self, token: str) -> Job | None:
        return self.jobs.get(token)

    def check_room(self) -> None:
        if (
            sum(not job.finished.is_set() for job in list(self.jobs.values()))
            >= settings().max_jobs
        ):
            raise Busy("The server is busy with other clips; try again in a minute.")

    def create(self, title: str, *, preview: bool = False) -> Job:
        """A job with an empty folder, in which the caller may put the inputs."""
        with self.lock:
            self.check_room()
            job = self._new(title, preview)
            job.workspace.folder.mkdir(parents=True)
            self.jobs[job.token] = job
        return job

    def open(self, clip: Clip) -> Job:
        """A job that is finished already, and so needs no place in the queue."""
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

    def expire(self) -> None:
        for job in list(self.jobs.values()):
            if job.seconds_left <= 0:
                self.remove(job)
            elif job.is_abandoned and not job.finished.is_set():
                job.was_abandoned = True
                job.workspace.cancel.set()

    def cancel_all(self) -> None:
        for job in list(self.jobs.values()):
            job.workspace.cancel.set()

    def load_models(self, stop: threading.Event) -> None:
        """Load ahead of the first visitor. A job tries again if this fails."""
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
        except FunnyError as error:
            self.load_error = str(error)
            log.error("%s", error)
        except Exception as error:
            self.load_error = (
                f"Loading {self.loading} failed ({type(error).__name__}); "
                "the server's log has the details."
            )
            log.exception("Loading %s failed", self.loading)
        finally:
            self.loading = None

    def _open_shared(self, key: Hashable, read: Callable[[], Clip]) -> Job:
        clip = self.shared.get(key) or self.shared.setdefault(key, read())
        job = self.open(clip)
        job.shared = clip
        return job

    def _new(self, title: str, preview: bool) -> Job:
        token = secrets.token_urlsafe(24)
        minutes = settings().max_web_minutes
        workspace = Workspace(self.folder / token, preview, minutes, may_copy=True)
        return Job(token, title, workspace, Ticket(workspace.cancel), Clip(Analysis(title, 0)))

    def _run(self, job: Job, work: Callable[[], object]) -> None:
        try:
            with self.queue.turn(job.ticket):
                job.result = work()
        except Exception as error:
            job.error = for_visitor(error)
            job.show(_marked_unfinished(job.clip, job.error))
        finally:
            if job.token not in self.jobs:  # removed while it ran
                self.remove(job)
            self._finish(job)

    def _finish(self, job: Job) -> None:
        job.finished_at = time.monotonic()
        job.finished.set()
        job.version += 1


def _marked_unfinished(clip: Clip, error: FunnyError) -> Clip:
    """So that no export of it looks complete."""
    reason = "it failed, so later lines and laughs may be missing."
    if isinstance(error, Cancelled):
        reason = unfinished.CANCELLED
    return replace(clip, analysis=unfinished.marked(clip.analysis, reason))


def for_visitor(error: Exception) -> FunnyError:
    """Other errors may name the server's paths, so they go to the log alone."""
    if isinstance(error, FunnyError):
        return error
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Busy("The server's disk is full; try again later.")
    log.error("A job failed", exc_info=error)
    return FunnyError("That failed on the server; its log has the details.")
