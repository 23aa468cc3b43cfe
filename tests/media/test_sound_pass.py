from types import SimpleNamespace

import numpy as np
import pytest
from av.stream import Disposition

from funny.media.sound_pass import _is_dialogue
from tests.support import noise, sound_of, write_media


def test_channels_in_opposite_phase_do_not_cancel(tmp_path):
    voice = noise(1)
    heard = sound_of(write_media(tmp_path / "a.wav", [voice, -voice]))
    assert np.abs(heard - voice).max() < 0.001


@pytest.mark.parametrize(
    ("title", "is_dialogue"),
    [
        ("English (forced)", False),
        ("Signs & Songs", False),
        ("Non-forced", True),
        ("Full with signs", True),
        ("SDH", True),
    ],
)
def test_a_forced_track_is_known_by_its_title(title, is_dialogue):
    track = SimpleNamespace(metadata={"title": title}, language="eng", disposition=Disposition(0))
    assert _is_dialogue(track) == is_dialogue
