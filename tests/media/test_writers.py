import av
import numpy as np
import pytest

from funny.core.records import Request
from funny.media import preview
from funny.media.decoded_files import PREVIEW_SAMPLE_RATE
from funny.media.recording import Recording, Workspace
from tests.support import RATE, SKETCH, blank_frames, noise, write_media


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


@pytest.mark.parametrize("name", ["a.mp4", "a.mov", "a.mkv"])
def test_the_sound_of_a_preview_stays_in_step_whether_or_not_it_is_copied(tmp_path, name):
    sound = np.zeros(3 * RATE, np.float32)
    sound[2 * RATE :] = noise(1, 0.2)
    file = write_media(tmp_path / name, sound, frames=blank_frames(3))
    with Recording(Request(file), Workspace(tmp_path, True, may_copy=True)) as recording:
        recording.wait_for_picture()
    rates = {frame.sample_rate for frame in preview.decoded(recording.preview, "audio")}
    assert rates == {PREVIEW_SAMPLE_RATE if name == "a.mkv" else RATE}
    played = preview.sound(recording.preview, 1.5, 4)[0]
    onset = 1.5 + np.argmax(np.abs(played) > 0.1) / PREVIEW_SAMPLE_RATE
    assert onset == pytest.approx(np.argmax(np.abs(recording.audio(0, 3)) > 0.1) / RATE, abs=0.01)
    assert len(played) == 2.5 * PREVIEW_SAMPLE_RATE and not played[-1000:].any()
