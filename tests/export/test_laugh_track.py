import numpy as np
import pytest

import funny
from funny.core import sample
from funny.core.errors import BadInput
from funny.core.records import Clip
from funny.export import formats, laugh_track
from funny.media import preview
from tests.support import RATE, SKETCH, blank_frames, sound_of, write_media


@pytest.mark.models
@pytest.mark.parametrize("own_laughter", [False, True])
def test_a_laugh_track_comes_where_it_is_predicted(tmp_path, command, own_laughter):
    sound = np.append(sound_of(SKETCH, 0, 5.6), np.zeros(4 * RATE))
    file = write_media(tmp_path / "a.mp4", sound, frames=blank_frames(9.6) * own_laughter)
    options = ["--laughter", sample.LAUGHTER] * own_laughter
    target = tmp_path / "b.mp4"
    assert command("export", file, "-o", target, "--format", "laugh-track", *options)[0] == 0
    added = sound_of(target, 0, 9.5) - sound_of(file, 0, 9.5)
    spans = laugh_track.spans(funny.analyze(file))
    for start, end in spans:
        assert added[round(start * RATE) : round(end * RATE)].std() > 0.02
    assert added[: round(spans[0][0] * RATE)].std() < 0.01
    assert bool(list(preview.decoded(target, "video"))) == own_laughter


def test_a_clip_with_an_audience_gets_no_laugh_track(saved_clip, tmp_path):
    with pytest.raises(BadInput, match="already has an audience"):
        formats.write("laugh-track", Clip(saved_clip.analysis, preview=SKETCH), tmp_path / "a.mp4")
