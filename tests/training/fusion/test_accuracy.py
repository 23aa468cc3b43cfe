"""The shipped fusion checkpoint against its targets, on real data."""

import json

import numpy as np
import pytest

import funny
from funny.scoring import load_scorer
from funny.training.fusion.default_data import FRIENDS, DefaultData
from funny.training.fusion.evaluation import evaluate
from funny.training.fusion.named_tests import NamedTests
from funny.training.fusion.texts import SITCOMS, as_served

pytestmark = pytest.mark.models


SAMPLED_LINES = 1500  # All of them take twelve minutes on an ordinary processor.


@pytest.fixture(scope="module")
def default_data(data):
    return DefaultData(data, load_scorer().encoders)


@pytest.fixture(scope="module")
def friends(default_data):
    lines = default_data.lines(SITCOMS, FRIENDS, "test", SAMPLED_LINES)
    return evaluate("Friends", load_scorer(), lines, "friends").tables[0].rows[-1]


def test_scores_on_the_friends_test_episodes(default_data, friends):
    assert len(as_served(default_data.episodes(SITCOMS, FRIENDS, "test"))) == 6673
    assert friends["lines"] == SAMPLED_LINES
    assert friends["auc"] >= 0.70 and friends["calibration_error"] <= 0.05


@pytest.mark.xfail(strict=True, reason="a target that is not yet met; see docs/accuracy.md")
def test_the_higher_target_on_friends(friends):
    assert friends["auc"] >= 0.755 and friends["balanced_accuracy"] >= 0.68


def test_a_punchline_beats_its_own_words_shuffled(default_data):
    (pairs,) = NamedTests(default_data, load_scorer()).run(["pairs"]).tables
    assert pairs.rows[1]["punchline_wins"] >= 0.9


def test_nonsense_scores_below_a_usual_line():
    text = "Is it late?\nEggs, rice and bin bags.\nFlurb snargle wib.\nThe of late is it a."
    analysis = funny.analyze(text=text)
    assert max(moment.score for moment in analysis.moments[1:]) < analysis.threshold / 2


def test_a_lecture_does_not_get_a_sitcoms_scores(data):
    segments = json.loads((data / "recordings" / "lecture.whisper-medium.json").read_text())
    analysis = funny.analyze(text=" ".join(part["text"] for part in segments["segments"]))
    assert np.mean([moment.score for moment in analysis.moments]) < analysis.threshold / 2
