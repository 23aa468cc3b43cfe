import av
import numpy as np
import pytest

from funny.core.records import Request
from funny.media import preview
from funny.media.recording import Recording, Workspace
from tests.support import SKETCH, blank_frames, noise, write_media


@pytest.mark.parametrize("may_copy", [False, True])
def test_a_preview_carries_no_metadata(tmp_path, may_copy):
    secrets = {"location": "+48.8584+002.2945/", "title": "Private title"}
    file = write_media(tmp_path / "a.mp4", noise(1), frames=blank_frames(1), metadata=secrets)
    assert b"Private title" in file.read_bytes()
    with Recording(Request(file), Workspace(tmp_path, True, may_copy=may_copy)) as recording:
        recording.wait_for_picture()
    with av.open(made := recording.preview) as container:
        assert not secrets.keys() & container.metadata.keys()
    assert b"Private title" not in made.read_bytes()


def test_a_playable_video_is_copied_and_gives_the_same_frames(tmp_path):
    def decoded(name, **options):
        (folder := tmp_path / name).mkdir()
        with Recording(Request(SKETCH), Workspace(folder, **options)) as recording:
            recording.wait_for_picture()
        return recording

    copied, encoded = decoded("a", preview=True, may_copy=True), decoded("b", preview=True)
    for ours in (copied, decoded("c")):
        assert np.array_equal(*(list(r.frames(0, 99).values()) for r in (ours, encoded)))
    pairs = zip(
        preview.decoded(SKETCH, "video"), preview.decoded(copied.preview, "video"), strict=True
    )
    assert all(
        a.time == b.time and np.array_equal(a.to_ndarray(), b.to_ndarray()) for a, b in pairs
    )
    assert (
        b"x264 - core" in SKETCH.read_bytes() and b"x264 - core" not in copied.preview.read_bytes()
    )
