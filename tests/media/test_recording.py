import av
import numpy as np
import pytest

from funny.core.errors import BadInput, LimitExceeded
from funny.core.records import Request
from funny.media.recording import Recording, Workspace, list_tracks, make_preview
from tests.support import SKETCH, SUBTITLES, noise, write_media, written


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


def test_tags_that_are_not_utf8_do_no_harm(tmp_path):
    with av.open(file := tmp_path / "a.mkv", "w") as made, av.open(SKETCH) as source:
        track = made.add_stream_from_template(source.streams.audio[0])
        made.metadata["title"] = track.metadata["title"] = "Caf~ noir"
        for packet in [packet for packet in source.demux(audio=0) if packet.size][:50]:
            packet.stream = track
            made.mux(packet)
    file.write_bytes(file.read_bytes().replace(b"Caf~", b"Caf\xe9"))
    (label,) = list_tracks(file)["audio"]
    assert label.encode().startswith(b"Caf noir")
    assert make_preview(file, Workspace(tmp_path)).preview.exists()
