import av
import numpy as np
import pytest

from funny.core.records import Clip, Request
from funny.media import conversion, preview
from funny.media.recording import Recording, Workspace, make_preview
from tests.support import write_media


def shape_on_screen(file):
    with av.open(file) as container:
        stream = container.streams.video[0]
        frame = next(container.decode(stream))
        ratio = frame.width * float(stream.sample_aspect_ratio or 1) / frame.height
        return 1 / ratio if frame.rotation % 180 else ratio


@pytest.mark.models
def test_every_container_gives_an_upright_preview_of_the_same_length(data, tmp_path):
    for file in sorted((data / "containers").iterdir()):
        (folder := tmp_path / file.stem).mkdir()
        with Recording(Request(file), Workspace(folder, True, may_copy=True)) as recording:
            recording.wait_for_picture()
        clip = Clip(None, preview=recording.preview, original=recording.original)
        with av.open(conversion.video(clip)) as made:
            assert made.duration / av.time_base == pytest.approx(recording.duration, abs=0.3), file
        assert recording.has_video == (file.stem not in ("ac3", "mka", "with-attached-pic"))
        if recording.has_video:
            width, height = preview.still(recording.preview, 0).size
            assert width / height == pytest.approx(shape_on_screen(file), rel=0.02), file


@pytest.mark.models
def test_a_rotated_video_is_turned_the_right_way(tmp_path):
    picture = np.zeros((64, 96, 3), np.uint8)
    picture[:, 80:] = 255
    with av.open(file := tmp_path / "a.mp4", "w") as container:
        video = container.add_stream("libx264", 10)
        video.cctx.height, video.cctx.width = picture.shape[:2]
        video.set_display_rotation(90)  # anticlockwise, so the right edge goes to the top
        for _ in range(10):
            container.mux(video.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(video.encode(None))
    still = np.asarray(preview.still(make_preview(file, Workspace(tmp_path)).preview, 0))
    assert still.shape[:2] == (96, 64) and still[:10].mean() > 240 and still[30:].mean() < 15


@pytest.mark.models
def test_each_frame_is_the_one_of_its_second(tmp_path):
    frames = [np.full((64, 64, 3), 5 * n, np.uint8) for n in range(40)]
    recording = make_preview(write_media(tmp_path / "a.mp4", frames=frames), Workspace(tmp_path))
    for second, frame in recording.frames(0, 3).items():
        assert frame.mean() == pytest.approx(50 * second, abs=3)
        assert np.mean(preview.still(recording.preview, second)) == pytest.approx(
            50 * second, abs=3
        )
