"""A real server whose analyses are scripted, so that tests of the page need no model."""

import threading
from contextlib import contextmanager
from dataclasses import replace

import pytest

from funny.core.credit import credit_audience
from funny.core.records import (
    Analysis,
    Applause,
    Clip,
    Contributions,
    Laugh,
    Line,
    Moment,
    Shares,
)
from funny.pipeline import saved
from funny.server.background import Background
from funny.web import application
from tests.support import SKETCH, Server

LINES = [  # start, end, text, score, the LLM's score
    (1, 4, "I bought a ladder from a pessimist.", 0.2, 0.1),
    (4.5, 7, "It only goes down.", 0.8, 0.9),
    (11.2, 14, "My dentist collects stamps.", 0.3, 0.8),
    (14.5, 17, "He says they never complain about the licking.", 0.1, 0.2),
    (22, 25, "Anyway, the parking here is terrible.", 0.7, 0.9),
    (31, 34, "You have been a lovely crowd.", 0.4, 0.3),
]


def night(laughs=((7.2, 11), (17.2, 19)), applause=((34.2, 37),), duration=38, **fields):
    moments = [
        Moment(start, end, text, None, True, end, score, 1, Shares(0.01, 0, 0.99), llm_score=llm)
        for start, end, text, score, llm in LINES
    ]
    moments[2] = replace(moments[2], contributions=Contributions(audio=-0.05))
    analysis = Analysis(
        "night.mp4",
        duration,
        laughs=tuple(Laugh(start, end, 1) for start, end in laughs),
        applause=tuple(Applause(start, end) for start, end in applause),
        moments=tuple(moments),
        laughter_curve=(0.0,) * (10 * duration),
        llm="a test LLM",
    )
    return credit_audience(replace(analysis, **fields))


def opened(server, analysis=None, title="night.mp4"):
    """A finished job that can be played."""
    return server.jobs.open(Clip(replace(analysis or night(), file=title), (), SKETCH))


@contextmanager
def scripted_server():
    """A file named slow* lasts until `server.release` is set. `server.asked` has the requests."""

    def analyse(job, request, *, laughs_only=False):
        def work():
            server.asked.append(request)
            if request.file.name.startswith("slow"):
                waiting = (Line(11, 14, "These words wait for the model."),)
                job.show(Clip(night(moments=night().moments[:2]), unscored=waiting))
                while not server.release.wait(0.02):
                    server.jobs.queue.give_way(job.ticket)
            is_saved = saved.is_saved(request.file)
            job.show(Clip(saved.read_analysis(request.file) if is_saved else night(), (), SKETCH))

        server.jobs.start(job, work)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADIO_TEMP_DIR", "")  # The server sets it, and this puts it back.
        patch.setattr(Background, "start", lambda self: setattr(self.jobs, "loading", None))
        patch.setattr(application, "_build_library", lambda: None)
        with Server() as server:
            server.asked, server.release = [], threading.Event()
            server.jobs.analyse = analyse
            yield server
