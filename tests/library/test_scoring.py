import threading
from itertools import islice
from types import SimpleNamespace

import pytest

from funny.core.errors import BadInput, Cancelled
from funny.core.records import Moment, Shares
from funny.library import held_out, importers, scoring, shipped_scores, snapshots, views
from funny.library.reader import Library
from funny.library.unsaved_scores import unsaved_scores
from funny.server.background import Background
from funny.server.job_queue import Queue
from tests.library.support import EPISODE
from tests.support import written

pytestmark = pytest.mark.models  # The scorer is a stand-in, but the pipeline imports torch.


@pytest.fixture
def tiny(own_library, corpus, monkeypatch):
    """Two episodes of two lines, and a scorer that tells a line's length and how many precede."""

    def score(lines, windows, earlier, features):
        scores = [len(line.text) / 100 + len(earlier) / 2 for line in lines]
        return [(Moment(0, 0, "", None, True, 0, s, 1, Shares(0, 0, 1)), ()) for s in scores]

    monkeypatch.setattr(scoring, "load_scorer", lambda: SimpleNamespace(score=score))
    monkeypatch.setattr(held_out, "was_trained_on", lambda name, *_: name.endswith("1"))
    monkeypatch.setattr(scoring, "LINES_PER_TURN", 1)
    importers.add("sitcom-corpus", corpus)
    return own_library


def steps(library, cancel=None):
    episodes = scoring.unscored(library, "sitcom-corpus")
    return scoring.score_episodes(library, episodes, cancel or threading.Event())


def scores(library):
    rows = library.rows("FROM lines WHERE dataset = 'sitcom-corpus' ORDER BY episode, line_id")
    return [(row["score"] and round(row["score"], 2), row["trained_on"]) for row in rows]


def test_each_line_is_scored_once_after_the_lines_before_it(tiny):
    assert sum(steps(tiny)) == 4
    assert scores(tiny) == [(0.17, True), (0.59, True), (0.17, False), (0.59, False)]
    assert sum(steps(tiny)) == 0


def test_the_sample_comes_first_and_what_was_trained_on_last(tiny):
    episodes = scoring.unscored(tiny)
    assert [episode["dataset"] for episode in episodes[:4]] == ["sample"] * 4
    trained_on = [episode["name"].endswith("1") for episode in episodes[4:]]
    assert trained_on == [False, True]


def test_cancelling_keeps_what_is_done_and_the_next_run_does_the_rest(tiny):
    running = steps(tiny, cancel := threading.Event())
    assert sum(islice(running, 3)) == 3
    cancel.set()
    with pytest.raises(Cancelled):
        next(running)
    assert len(tiny.rows("FROM stored.scores")) == 3
    assert scores(tiny) == [(0.17, True), (None, None), (0.17, False), (0.59, False)]
    assert sum(steps(tiny)) == 1 and not scoring.unscored(tiny, "sitcom-corpus")


def test_a_shown_line_is_scored_without_a_write(tiny, configure):
    last = tiny.rows("FROM lines WHERE dataset = 'sitcom-corpus' ORDER BY episode, line_id")[-1]
    snapshot, ids = snapshots.current(), [last["line_id"], 7]
    list(scoring.score_shown(Library(public=True), ids, threading.Event()))
    assert not unsaved_scores().rows()
    list(scoring.score_shown(tiny, ids, threading.Event()))
    assert scores(tiny) == [(None, None)] * 3 + [(0.59, False)] and snapshots.current() == snapshot
    unsaved_scores().save()
    assert scores(Library())[-1] == (0.59, False) and not unsaved_scores().rows()


def test_a_fast_run_loses_no_score(tiny, monkeypatch):
    monkeypatch.setattr("funny.library.unsaved_scores.MAX_KEPT", 2)
    assert sum(steps(tiny)) == 4 == len(tiny.rows("FROM stored.scores"))


def test_an_idle_server_stops_at_its_bound(tiny):
    importers.remove("sample")
    background = Background(SimpleNamespace(queue=Queue(1)), tiny)
    assert background._score(tiny, 3) == 3 == len(tiny.rows("FROM stored.scores"))


def test_shipping_resumes_and_serves_only_its_checkpoint(tiny, corpus, tmp_path, monkeypatch):
    for number in (1, 2):
        written(corpus / f"Seinfeld.S01E0{number}.merged", EPISODE)
    importers.add("seinfeld", corpus)
    monkeypatch.setattr(views, "SHIPPED_SCORES", file := tmp_path / "scores.parquet")
    for name, scored in (("Seinfeld 1x02", 2), ("Seinfeld 1x01", 4)):
        first = shipped_scores.missing(tiny, file)[0]
        list(shipped_scores.extend(tiny, file, [first]))
        assert (first["name"], len(Library().rows("FROM lines WHERE score > 0"))) == (name, scored)
    written(corpus / "Seinfeld.S01E01.merged", EPISODE.replace("true", "false"))
    importers.add("seinfeld", corpus)
    assert [episode["name"] for episode in shipped_scores.missing(tiny, file)] == ["Seinfeld 1x01"]
    monkeypatch.setattr(views, "checkpoint_key", lambda _: "another")
    assert not Library().rows("FROM lines WHERE score > 0")


def test_an_unknown_dataset_is_refused(own_library):
    with pytest.raises(BadInput, match="no dataset"):
        scoring.unscored(own_library, "nothing")
