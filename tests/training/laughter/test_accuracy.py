"""The shipped detector against its targets, on real sound that it never learned from."""

import pytest

from benchmarks import laughter
from funny.training.laughter import own_labels

pytestmark = pytest.mark.models


@pytest.fixture(scope="module")
def figures(data):
    return own_labels.judge_method(data / "recordings", "network").rows[-1]


def test_laughter_on_the_labelled_recordings(figures):
    assert figures["time_f1"] >= 0.87 and figures["event_f1"] >= 0.86


@pytest.mark.xfail(strict=True, reason="a target that is not yet met; see docs/laughter.md")
def test_the_target_for_time_f1(figures):
    assert figures["time_f1"] >= 0.88


def test_dialogue_without_a_laugh_track_is_left_unmarked(data):
    files = sorted((data / "sarcasm-clips" / "house").rglob("*.mp4"))[:25]
    assert laughter.marked_share(files) <= 0.01
