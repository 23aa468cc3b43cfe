import av
import numpy as np
import pytest

from funny.core.errors import BadInput
from funny.core.records import Clip
from funny.export import formats, reel
from funny.media import preview


@pytest.mark.models
def test_the_reel_has_the_biggest_laughs_with_captions(shelf, tmp_path):
    formats.write("reel", shelf, file := tmp_path / "a.mp4")
    spans = reel.spans(shelf.analysis)
    assert all(any(a < x.start and x.end <= b for a, b in spans) for x in shelf.analysis.laughs)
    with av.open(file) as container:
        lengths = [float(stream.duration * stream.time_base) for stream in container.streams]
    assert lengths == pytest.approx([sum(b - a for a, b in spans)] * 2, abs=0.2)
    ours, source = (
        next(preview.decoded(video, "video", time)).to_image()
        for video, time in ((file, 1), (shelf.preview, spans[0][0] + 1))
    )
    difference = np.abs(np.asarray(ours, int) - np.asarray(source)).mean((1, 2))
    assert difference[-50:].max() > 15 > 3 * np.median(difference[:-100])
    with pytest.raises(BadInput, match="needs the recording"):
        formats.write("reel", Clip(shelf.analysis), file)
