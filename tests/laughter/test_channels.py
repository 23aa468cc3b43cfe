from pathlib import Path

import numpy as np
import pytest

from funny.core import sample
from funny.core.records import Laugh
from funny.laughter import channels
from funny.training.laughter import generated
from funny.training.laughter.sounds import read_audio

pytestmark = pytest.mark.models


def kept(kinds, steadiness):
    """The places of the peaks that stay. Those of one kind sound alike."""
    rng = np.random.default_rng(0)
    laughs = [Laugh(place, place + 0.5, 1) for place in range(len(kinds))]
    embeddings = [kind + rng.normal(0, 0.01, 8) for kind in kinds]
    peaks = channels.Peaks(Path("a.wav"), 99, laughs, embeddings, [steadiness[k] for k in kinds])
    (analysis,) = channels.without_music([peaks])
    return [laugh.start for laugh in analysis.laughs], analysis.notes


@pytest.mark.parametrize(
    ("steadiness", "count"),
    [([0.05] * 4, 24), ([0.05, 0.05, 0.05, 0.6], 22), ([0.05, 0.05, 0.5, 0.6], 20)],
    ids=["no music", "one tune", "two tunes"],
)
def test_only_the_clusters_of_music_are_dropped(steadiness, count):
    assert kept([0] * 12 + [1] * 8 + [2] * 2 + [3] * 2, steadiness) == (list(range(count)), ())


def test_too_few_peaks_are_all_kept_with_a_note():
    assert kept([0, 0, 1], [0.05, 0.6]) == ([0, 1, 2], (channels.TOO_FEW,))


def test_music_holds_its_notes_and_a_crowd_does_not():
    rng = np.random.default_rng(0)
    assert channels.tone_steadiness(generated.piano(rng, 2)) > channels.MUSICAL
    assert channels.tone_steadiness(generated.applause(rng, 2)) < channels.MUSICAL
    assert channels.tone_steadiness(read_audio(sample.LAUGHTER)[0]) < channels.MUSICAL
