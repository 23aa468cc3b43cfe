"""While a server runs: delete what has expired, and keep its visitors within the limits."""

import logging
import threading
import time
from pathlib import Path

from funny.core.errors import Busy
from funny.files import scratch
from funny.server import disk, memory
from funny.server.jobs import Jobs
from funny.server.uploads import Uploads

ROUND_SECONDS = 1
SWEEP_SECONDS = 30
QUIET_SECONDS = 5  # with no change among the jobs, before memory is given back

log = logging.getLogger(__name__)


class Housekeeping:
    def __init__(self, jobs: Jobs, uploads: Uploads, beside: Path) -> None:
        """`beside` holds the folders of other servers, living or dead."""
        self.jobs, self.uploads, self.beside = jobs, uploads, beside
        self.stopping = threading.Event()
        self.thread = threading.Thread(target=self._run, daemon=True)
        self.swept_at = self.freed_at = time.monotonic()

    def start(self) -> None:
        scratch.sweep(self.beside)
        self.thread.start()

    def stop(self) -> None:
        self.stopping.set()
        self.thread.join()

    def do_round(self) -> None:
        self.jobs.expire()
        self.jobs.delete_orphans()
        self.uploads.delete_old()
        self._keep_to_limits()
        now = time.monotonic()
        if now - self.swept_at > SWEEP_SECONDS:
            self.swept_at = now
            scratch.sweep(self.beside)
        is_quiet = self.freed_at < self.jobs.changed_at < now - QUIET_SECONDS
        if is_quiet and not self.jobs.unfinished():
            self.freed_at = now
            memory.give_back()

    def _run(self) -> None:
        while not self.stopping.wait(ROUND_SECONDS):
            try:
                self.do_round()
            except Exception:  # The next round must come, whatever happened to this one.
                log.exception("Housekeeping failed")

    def _keep_to_limits(self) -> None:
        """Nobody knows beforehand what a job will grow to, so the largest one at work gives way."""
        jobs = self.jobs
        jobs.disk.make_room()
        unfinished = jobs.unfinished()
        if not unfinished or any(job.stopped_by for job in unfinished):
            return
        if jobs.disk.used > jobs.disk.limit:
            size = {job.token: disk.size_of(job.workspace.folder) for job in unfinished}
            refusal: Busy | None = Busy(disk.AT_LIMIT)
        else:
            size = {job.token: job.memory - memory.JOB_BYTES for job in unfinished}
            refusal = jobs.memory_refusal()
        largest = max(unfinished, key=lambda job: size[job.token])
        if refusal and size[largest.token] > memory.JOB_BYTES:
            largest.stopped_by = refusal
            largest.workspace.cancel.set()
