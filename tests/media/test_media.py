import threading

import av
import numpy as np
import pytest

from funny.core.errors import BadInput, Cancelled, LimitExceeded
from funny.core.records import Request
from funny.media import preview
from funny.media.child import Child
from funny.media.recording import Recording, Workspace, list_tracks, make_preview
from tests.support import SKETCH, SUBTITLES, blank_frames, noise, write_media, written


def shape_on_screen(file):
    with av.open(file) as container:
        stream = container.streams.video[0]
        frame = next(container.decode(stream))
        ratio = frame.width * float(stream.sample_aspect_ratio or 1) / frame.height
        return 1 / ratio if frame.rotation % 180 else ratio


def test_every_container_gives_an_upright_preview_of_the_same_length(data, tmp_path):
    for file in sorted((data / "containers").iterdir()):
        (folder := tmp_path / file.stem).mkdir()
        with Recording(Request(file), Workspace(folder, True, may_copy=True)) as recording:
            recording.wait_for_picture()
        with av.open(recording.preview) as made:
            assert made.duration / av.time_base == pytest.approx(recording.duration, abs=0.3), file
        assert recording.has_video == (file.stem not in ("ac3", "mka", "with-attached-pic"))
        if recording.has_video:
            width, height = preview.still(recording.preview, 0).size
            assert width / height == pytest.approx(shape_on_screen(file), rel=0.02), file


def test_a_rotated_video_is_turned_the_right_way(tmp_path):
    picture = np.zeros((64, 96, 3), np.uint8)
    picture[:, 80:] = 255
    with av.open(file := tmp_path / "a.mp4", "w") as container:
        video = container.add_stream("libx264", 10)
        video.height, video.width = picture.shape[:2]
        video.set_display_rotation(90)  # anticlockwise, so the right edge goes to the top
        for _ in range(10):
            container.mux(video.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(video.encode(None))
    still = np.asarray(preview.still(make_preview(file, Workspace(tmp_path)).preview, 0))
    assert still.shape[:2] == (96, 64) and still[:10].mean() > 240 and still[30:].mean() < 15


def test_each_frame_is_the_one_of_its_second(tmp_path):
    frames = [np.full((64, 64, 3), 5 * n, np.uint8) for n in range(40)]
    recording = make_preview(write_media(tmp_path / "a.mp4", frames=frames), Workspace(tmp_path))
    for second, frame in recording.frames(0, 3).items():
        assert frame.mean() == pytest.approx(50 * second, abs=3)
        assert np.mean(preview.still(recording.preview, second)) == pytest.approx(
            50 * second, abs=3
        )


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


def test_tracks_can_be_listed_and_chosen(tmp_path):
    file = write_media(tmp_path / "a.mkv", noise(2, 0.01), noise(2, 0.2), subtitles=SUBTITLES)
    assert {kind: len(found) for kind, found in list_tracks(file).items()} == {
        "audio": 2,
        "subtitles": 1,
    }
    second = Recording(Request(file, audio_track=2, subtitle_track=0), Workspace(tmp_path))
    assert second.audio(0, 2).std() > 0.05 and not second.cues
    first = Recording(Request(file), Workspace(tmp_path))
    assert first.audio(0, 2).std() < 0.02 and len(first.cues) == 11
    with pytest.raises(BadInput, match="no audio track 3"):
        Recording(Request(file, audio_track=3), Workspace(tmp_path))


@pytest.mark.parametrize(
    "content",
    [
        "",
        "just words\n",
        f"#EXTM3U\n#EXTINF:9,\n{SKETCH}\n#EXT-X-ENDLIST\n",
        "ffconcat version 1.0\nfile b.mp4\n",
    ],
    ids=["empty", "text", "playlist", "concat"],
)
def test_what_is_not_media_gets_one_sentence(tmp_path, content):
    (tmp_path / "b.mp4").write_bytes(SKETCH.read_bytes())
    with pytest.raises(BadInput, match=r"empty|not a video or audio file"):
        Recording(Request(written(tmp_path / "a.mp4", content)), Workspace(tmp_path))


def test_limits_hold_without_a_header_to_trust(tmp_path, configure):
    with pytest.raises(LimitExceeded, match="minutes"):
        Recording(Request(SKETCH), Workspace(tmp_path, max_minutes=0.1))
    file = write_media(tmp_path / "a.mkv", noise(20))
    content = bytearray(file.read_bytes())
    place = content.index(b"\x44\x89\x88") + 3  # Matroska's duration
    content[place : place + 8] = np.array(1000, ">f8").tobytes()
    file.write_bytes(content)
    with av.open(file) as container:
        assert container.duration == av.time_base
    with pytest.raises(LimitExceeded, match="minutes"):
        Recording(Request(file), Workspace(tmp_path, max_minutes=0.1))
    configure(max_megapixels=0.1)
    with pytest.raises(LimitExceeded, match="640×360"):
        Recording(Request(SKETCH), Workspace(tmp_path))


def test_a_decoder_that_dies_hangs_or_is_cancelled_costs_one_message(configure):
    import signal

    def child(cancel=None):
        return Child("tracks", cancel or threading.Event(), path=str(SKETCH))

    (killed := child()).process.kill()
    with pytest.raises(BadInput, match="decoder stopped"):
        killed.wait()
    configure(decoder_stall_seconds=0.2)
    (hung := child()).process.send_signal(signal.SIGSTOP)
    with pytest.raises(BadInput, match="stalled"):
        hung.wait()
    assert hung.process.returncode is not None
    (cancel := threading.Event()).set()
    with pytest.raises(Cancelled):
        child(cancel).wait()
