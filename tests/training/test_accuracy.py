"""The shipped checkpoints against the targets, on real data."""

import pytest

from benchmarks import laughter
from funny.scoring import load_scorer
from funny.training.fusion.default_data import DefaultData
from funny.training.fusion.named_tests import NamedTests
from funny.training.laughter import own_labels

pytestmark = pytest.mark.models


def test_laughter_on_the_labelled_recordings(data):
    figures = own_labels.judge_method(data / "recordings", "network").rows[-1]
    assert figures["time_f1"] >= 0.85 and figures["event_f1"] >= 0.80


def test_dialogue_without_a_laugh_track_is_left_unmarked(data):
    files = sorted((data / "sarcasm-clips" / "house").rglob("*.mp4"))[:25]
    assert laughter.marked_share(files) <= 0.02


@pytest.fixture(scope="module")
def friends(data):
    return (
        NamedTests(DefaultData(data, load_scorer().encoders), load_scorer())
        .run(["friends"])
        .tables[0]
        .rows[-1]
    )


def test_scores_on_the_friends_test_episodes(friends):
    assert friends["lines"] == 6673
    assert friends["auc"] >= 0.70 and friends["calibration_error"] <= 0.05


@pytest.mark.xfail(strict=True, reason="a target that is not yet met; see docs/accuracy.md")
def test_the_higher_target_on_friends(friends):
    assert friends["auc"] >= 0.75 and friends["balanced_accuracy"] >= 0.68
