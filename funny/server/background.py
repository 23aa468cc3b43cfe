"""What a server does while nobody needs it: prepare the examples, and work on the library."""

import logging
import threading
import time
from contextlib import closing

from funny.core import sample
from funny.core.errors import Cancelled, FunnyError, is_disk_full
from funny.core.settings import settings
from funny.library import importers, scoring
from funny.library.reader import Library
from funny.library.unsaved_scores import unsaved_scores
from funny.pipeline import clip_cache
from funny.server.jobs import Jobs

QUIET_SECONDS = 2  # since the last request
LOOK_AGAIN_SECONDS = 60

log = logging.getLogger(__name__)


class Background:
    def __init__(self, jobs: Jobs, shown: Library) -> None:
        """`shown` is the library as visitors see it."""
        self.jobs, self.shown, self.stop = jobs, shown, threading.Event()
        self.requested_at = 0.0

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        self.jobs.load_models(self.stop)
        while self._work() and not self.stop.wait(LOOK_AGAIN_SECONDS):
            pass

    def _work(self) -> bool:
        """Whether a full disk stopped it, which may pass."""
        wanted = settings().background_scoring and not settings().read_only_library
        try:
            if wanted:
                installed = (row["name"] for row in Library().datasets())
                importers.add_starters(installed, self._wait_for_jobs)
            self.shown.prepare_search()
            if not self.jobs.load_error:
                for sketch in sample.sketches().values():
                    with self.jobs.queue.when_idle(self.stop):
                        clip_cache.sketch_clip(sketch, self.stop)
            left, library = settings().background_lines, Library()
            while wanted and not self.stop.is_set():
                if left > 0 and not self.jobs.load_error:
                    left -= self._score(library, left)
                unsaved_scores().save()  # of the rows that visitors were shown
                self.stop.wait(LOOK_AGAIN_SECONDS)
        except Cancelled:
            pass
        except Exception as error:
            is_expected = is_disk_full(error) or isinstance(error, FunnyError | OSError)
            log.error("Background work stopped. %s", error, exc_info=not is_expected)
            return is_disk_full(error)
        return False

    def _wait_for_jobs(self) -> None:
        if self.stop.is_set():
            raise Cancelled("Cancelled.")
        with self.jobs.queue.when_idle(self.stop):
            pass

    def _score(self, library: Library, most: int) -> int:
        """Until the turn that reaches `most` lines. Gives the number that it scored."""
        done, steps = 0, scoring.score_episodes(library, scoring.unscored(library), self.stop)
        with closing(steps):
            while done < most and not self.stop.wait(0.01):  # The pause lets the LLM have its turn.
                if time.monotonic() - self.requested_at > QUIET_SECONDS:
                    with self.jobs.queue.when_idle(self.stop):
                        if (lines := next(steps, None)) is None:
                            break
                    done += lines
        return done
