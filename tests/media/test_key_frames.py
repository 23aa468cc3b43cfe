import math
import random
from fractions import Fraction

import av
import numpy as np
import pytest

from funny.core.records import Clip, Request
from funny.media import conversion, preview
from funny.media.decoded_files import FRAME, FRAMES
from funny.media.key_frames import MAX_GAP_SECONDS, one_for_each_second
from funny.media.recording import Recording, Workspace
from tests.support import blank_frames, noise, write_media

RATE = 10


def write_counter(path, codec, key_frame_every, extra=""):
    """Five seconds, in which each frame is five levels brighter than the one before."""
    keys = f"keyint={key_frame_every}:min-keyint={key_frame_every}:scenecut=0{extra}"
    options = {"x265-params": f"{keys}:log-level=none"} if "265" in codec else {"x264-params": keys}
    with av.open(path, "w") as file:
        video = file.add_stream(codec, RATE, options | {"crf": "8"}, width=128, height=64)
        for number in range(5 * RATE):
            frame = av.VideoFrame.from_ndarray(np.full((64, 128, 3), 5 * number, "u1"), "rgb24")
            frame.pts, frame.time_base = number, Fraction(1, RATE)
            file.mux(video.encode(frame))
        file.mux(video.encode(None))
    return path


def decoded(file, folder, **options):
    folder.mkdir()
    with Recording(Request(file), Workspace(folder, **options)) as recording:
        recording.wait_for_picture()
    return recording


def test_each_second_gets_its_nearest_key_frame_unless_they_are_far_apart():
    rng = random.Random(0)
    for _ in range(200):
        gaps = [rng.uniform(0.05, 1.35) for _ in range(rng.randint(2, 20))]
        *times, end = np.cumsum(gaps).tolist()
        found = one_for_each_second(rng.sample(times, len(times)), end)
        assert (found is None) == (max(gaps) > MAX_GAP_SECONDS)
        if found:
            assert len(found) == math.ceil(end - 0.001)
            assert all(abs(t - s) == min(abs(k - s) for k in times) for s, t in enumerate(found))


@pytest.mark.parametrize(
    ("codec", "key_frame_every", "extra", "times"),
    [
        ("libx265", 11, "", [0, 1.1, 2.2, 3.3, 4.4]),
        ("libx264", 9, "", [0, 0.9, 1.8, 2.7, 3.6]),
        ("libx265", 250, "", [0, 1, 2, 3, 4]),
        ("libx265", 250, ":temporal-layers=3", [0, 1, 2, 3, 4]),
        ("libx264", 9, ":intra-refresh=1", [0, 1, 2, 3, 4]),
    ],
)
def test_every_pass_takes_the_frame_of_the_time_that_it_records(
    tmp_path, codec, key_frame_every, extra, times
):
    file = write_counter(tmp_path / "a.mp4", codec, key_frame_every, extra)
    recording = decoded(file, tmp_path / "quick", preview=True, may_copy=True)
    assert list(recording.frame_times(0, 9).values()) == pytest.approx(times)
    levels = [frame[70, 70, 0] for frame in recording.frames(0, 9).values()]
    assert levels == pytest.approx([5 * RATE * time for time in times], abs=2.5)
    assert not recording.damaged


def test_a_video_that_browsers_may_not_play_is_converted_only_on_request(tmp_path):
    file = write_counter(tmp_path / "a.mp4", "libx265", 10)
    recording = decoded(file, tmp_path / "job", preview=True, may_copy=True)
    clip = Clip(None, preview=recording.preview, original=recording.original)
    assert clip.original.suits_browsers and not conversion.ready_video(clip)
    assert len(list(preview.decoded(clip.preview, "video"))) == 5
    video = conversion.video(clip)
    assert video == conversion.ready_video(clip) and list(video.parent.iterdir()) == [video]
    assert len(list(preview.decoded(video, "video"))) == 5 * RATE


def test_a_file_with_a_choice_of_sound_does_not_suit_browsers(tmp_path):
    file = write_media(tmp_path / "a.mp4", noise(1), noise(1), frames=blank_frames(1))
    assert not Recording(Request(file), Workspace(tmp_path)).suits_browsers


def test_a_frame_that_stays_is_stored_once(tmp_path):
    with av.open(file := tmp_path / "a.mp4", "w") as made:
        video = made.add_stream("libx264", Fraction(1, 600), width=64, height=64)
        frame = av.VideoFrame.from_ndarray(np.full((64, 64, 3), 99, "u1"), "rgb24")
        made.mux([*video.encode(frame), *video.encode(None)])
    recording = decoded(file, tmp_path / "job")
    assert len(recording.frames(0, 999)) == 600
    assert (tmp_path / "job" / FRAMES).stat().st_size == FRAME.itemsize
    recording.discard()
    assert not list((tmp_path / "job").iterdir())
