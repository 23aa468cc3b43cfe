from types import SimpleNamespace

import numpy as np
import pytest

from funny.laughter.network import LAUGHTER, RATE
from funny.training.laughter import shows
from tests.support import noise

pytestmark = pytest.mark.models


def test_only_a_laugh_that_is_also_off_centre_is_an_audiences(monkeypatch):
    """Two seconds each of talk, an audience's laugh, an actor's laugh and applause."""
    middle, wide = noise(8), noise(8, seed=1)
    in_the_middle = np.repeat([[0, 1, 0], [1, 0, 0], [0.9, 0, 0], [0, 0, 1]], 2 * RATE, axis=0)
    off_centre = np.repeat([[0, 0, 0], [1, 0, 0], [0, 0, 0], [0, 0, 1]], 2 * RATE, axis=0)
    detector = SimpleNamespace(curves_of=lambda x: in_the_middle if x is middle else off_centre)
    monkeypatch.setattr(shows, "speaking", lambda _: np.zeros(8 * RATE, bool))
    (show,), pool = shows.label_shows(detector, [(middle, wide)])
    np.testing.assert_equal(show.labels[RATE :: 2 * RATE, LAUGHTER], [0, 1, np.nan, 0])
    roles = ["show speech", "show laughter", "show noise", "show applause"]
    for role, samples in zip(roles, np.split(middle, 4), strict=True):
        np.testing.assert_equal([sound.samples for sound in pool[role]], [samples])
