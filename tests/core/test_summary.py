from dataclasses import replace

import pytest

from funny.core import summary
from funny.core.contest import contest_of
from tests.core.shows import show


def asked(rows, **others):
    """Each row is (laugh seconds, our score, the LLM's score)."""
    analysis = show(*[("A line.", seconds, score) for seconds, score, _ in rows], **others)
    pairs = zip(analysis.moments, rows, strict=True)
    return replace(analysis, moments=tuple(replace(m, llm_score=row[2]) for m, row in pairs))


def test_a_set_up_whose_punchline_followed_did_not_fall_flat():
    lines = [("Set-up.", 0, 0.8), "More.", ("Punchline.", 2), ("Flop.", 0, 0.7), *["Talk."] * 4]
    assert summary.fell_flat(show(*lines, ("Later.", 2))) == [3]
    assert summary.fell_flat(show(("Flop.", 0, 0.7), ("Next joke.", 2), pause=5)) == [0]


def test_a_silent_audience_is_still_an_audience():
    silent = show(("Flop.", 0, 0.7), audience=True)
    assert summary.fell_flat(silent) == [0] and "0 laughs per minute" in summary.audience(silent)
    assert summary.fell_flat(replace(silent, audience=False)) == []


def test_a_laugh_at_the_best_line_of_a_lecture_is_no_surprise():
    lecture = show(*[("Talk.", 0, 0.04)] * 5, ("A joke.", 1, 0.2), ("An accident.", 1, 0.02))
    assert summary.surprises(lecture) == [6]


def test_each_judge_disagrees_by_its_own_threshold():
    rows = [(0, 0.1, 0.7), (0, 0.4, 0.7), (0, 0.1, 0.99), (0, 0.4, 0.9), (0, 0.9, None)]
    assert summary.llm_disagreements(asked(rows, threshold=0.3, llm_threshold=0.8)) == [2, 1]


@pytest.mark.parametrize(
    ("rows", "outcome", "accuracies"),
    [
        ([(2, 0.2, 0.7)] * 8 + [(0, 0.05, 0.7)] * 80, "model", (1, 0.5)),
        ([(2, 0.2, 0.9)] * 8 + [(0, 0.2, 0.7)] * 8, "llm", (0.5, 1)),
        ([(2, 0.2, 0.9)] * 8 + [(0, 0.05, 0.7)] * 6 + [(0, 0.2, 0.7)] * 2, "too close", (0.875, 1)),
        ([(2, 0.2, 0.7)] * 4 + [(0, 0.05, 0.9)] * 80, "too few lines", (None, None)),
    ],
)
def test_which_was_closer_to_the_audience(rows, outcome, accuracies):
    contest = contest_of(asked(rows, threshold=0.1, llm_threshold=0.8))
    assert (contest.outcome, (contest.model_accuracy, contest.llm_accuracy)) == (
        outcome,
        accuracies,
    )
    assert ("was closer" in contest.verdict) == (outcome in ("model", "llm"))


def test_there_is_no_contest_without_an_audience_or_an_llm():
    assert contest_of(asked([(0, 0.2, 0.7)] * 20)) is contest_of(show(("Joke.", 2))) is None


def test_speech_that_was_not_made_out_is_not_called_no_speech():
    silent = replace(show("A line.").moments[0], text="", speech=False)
    assert summary.words(silent) == "(no speech; unchecked score)"
    assert summary.words(replace(silent, unclear=True)) == "(words not made out; unchecked score)"
