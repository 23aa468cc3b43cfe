import threading
from itertools import islice
from types import SimpleNamespace

import pytest

from funny.core.errors import BadInput, Cancelled
from funny.core.records import Moment, Shares
from funny.library import importers, scoring

pytestmark = pytest.mark.models  # The scorer is a stand-in, but the pipeline imports torch.


@pytest.fixture
def tiny(own_library, corpus, monkeypatch):
    """Two episodes of two lines, and a scorer that tells a line's length and how many precede."""

    def score(lines, windows, earlier, features):
        scores = [len(line.text) / 100 + len(earlier) / 2 for line in lines]
        return [(Moment(0, 0, "", None, True, 0, s, 1, Shares(0, 0, 1)), ()) for s in scores]

    seen = SimpleNamespace(has_name=lambda name: name.endswith("1"), has_words=lambda _: False)
    monkeypatch.setattr(scoring, "load_scorer", lambda: SimpleNamespace(score=score, seen=seen))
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
    assert trained_on == sorted(trained_on) and any(trained_on)


def test_cancelling_keeps_whole_episodes_and_the_next_run_does_the_rest(tiny):
    running = steps(tiny, cancel := threading.Event())
    assert sum(islice(running, 3)) == 3
    cancel.set()
    with pytest.raises(Cancelled):
        next(running)
    assert scores(tiny) == [(None, None), (None, None), (0.17, False), (0.59, False)]
    assert sum(steps(tiny)) == 2 and not scoring.unscored(tiny, "sitcom-corpus")


def test_an_unknown_dataset_is_refused(own_library):
    with pytest.raises(BadInput, match="no dataset"):
        scoring.unscored(own_library, "nothing")
