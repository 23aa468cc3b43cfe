import zipfile
from dataclasses import replace

import av
import numpy as np
import pytest

from funny.core import sample, selection
from funny.core.errors import BadInput
from funny.core.records import Analysis, Clip, Laugh, Word
from funny.core.selection import Selection
from funny.export import clips, formats
from funny.export.clips import ClipOptions
from funny.files.identity import content_key
from funny.media import preview
from funny.media.captions import Caption, Painter
from funny.pipeline import saved
from tests.core.shows import line
from tests.support import RATE, RELEASED, SKETCH, noise, sound_of, write_media, written

SHELF = sample.FOLDER / "the-shelf.mp4"
WORDS = Word(1, 1.3, "Zoë's"), Word(1.3, 1.6, "café —"), Word(3, 3.4, "shut.")
ANALYSIS = Analysis(
    "night.mp4",
    14,
    laughs=(Laugh(3.5, 4.5, 0.9), Laugh(11, 13, 0.9)),
    moments=(
        line(1, 3.4, "Zoë's café— shut.", heard_laugh_seconds=1, words=WORDS),
        line(10, 11, "It's ../over.", heard_laugh_seconds=2),
    ),
)


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """The picture's grey tells the time, and there is a click at 10.5 s."""
    sound = noise(14, 0.01)
    sound[round(10.5 * RATE) :][:80] = 0.8
    frames = [np.full((180, 320, 3), 20 + tick, np.uint8) for tick in range(140)]
    return write_media(tmp_path_factory.mktemp("night") / "night.mp4", sound, frames=frames)


def pictures(file):
    return [frame.to_ndarray(format="rgb24") for frame in preview.decoded(file, "video")]


def test_the_reel_has_the_biggest_laughs_with_captions(saved_clip, tmp_path):
    formats.write("reel", replace(saved_clip, preview=SHELF), file := tmp_path / "a.mp4")
    spans = selection.spans(saved_clip.analysis, Selection())
    assert all(
        any(a < x.start and x.end <= b for a, b in spans) for x in saved_clip.analysis.laughs
    )
    with av.open(file) as container:
        lengths = [float(stream.duration * stream.time_base) for stream in container.streams]
    assert lengths == pytest.approx([sum(b - a for a, b in spans)] * 2, abs=0.2)
    ours, source = (
        next(f for f in preview.decoded(video, "video") if f.time >= time).to_image()
        for video, time in ((file, 3), (SHELF, spans[0][0] + 3))
    )
    difference = np.abs(np.asarray(ours, int) - np.asarray(source)).mean((1, 2))
    assert difference[-50:].max() > 15 > 3 * np.median(difference[:-100])
    with pytest.raises(BadInput, match="needs the recording"):
        formats.write("reel", saved_clip, file)


def test_picture_sound_and_captions_keep_their_times(night, tmp_path):
    formats.write("reel", Clip(ANALYSIS, preview=night), file := tmp_path / "a.mp4")
    frames = pictures(file)  # from 0.75 to 4.9 s, and from 9.75 to 13.4 s
    times = [*range(7, 48), *range(97, 133)]
    assert [frame[0, 0, 1] - 20 for frame in frames] == pytest.approx(times, abs=2)
    assert np.argmax(sound_of(file) > 0.4) / RATE == pytest.approx(4.1 + 0.75, abs=0.01)
    ink = [int((frame > 200).all(2).sum()) for frame in frames]
    assert ink[2] == 0 < ink[3] < ink[6]
    assert ink[22] == pytest.approx(ink[6], rel=0.1) and ink[23] > 1.2 * ink[22]  # "shut." at 3 s
    assert ink[40] == 0


def test_accents_and_dashes_have_glyphs_of_their_own():
    def drawn(text):
        frame = av.VideoFrame.from_ndarray(np.zeros((540, 640), np.uint8), "yuv420p")
        Painter([Caption([text], [0], 1, 2)], 640, 360, 0.9).paint(frame, 0.5, 0)
        return frame.to_ndarray().tobytes()

    letters = ["e", "é", "ë", "-", "–", "—", "ж", "\U0010fffd"]
    assert len(set(map(drawn, letters))) == len(letters)


@pytest.mark.parametrize(("shape", "corner"), [("vertical", (43, 37, 64)), ("cropped", (117,) * 3)])
def test_a_clip_at_nine_by_sixteen(night, tmp_path, shape, corner):
    options = ClipOptions(Selection(lines=(1,)), shape, captions=False)
    formats.write("reel", Clip(ANALYSIS, preview=night), file := tmp_path / "a.mp4", None, options)
    first, *_, last = pictures(file)
    assert first.shape == (1280, 720, 3) and last.max() < 200
    assert [*first[0, 0], first[640, 0, 0]] == pytest.approx([*corner, 117], abs=5)


def test_separate_clips_and_sound_alone_from_a_saved_analysis(night, tmp_path, command):
    file = written(
        tmp_path / "a.json", saved.to_json(replace(ANALYSIS, recording=content_key(night)))
    )
    export = ("export", file, "--recording", night, "-o")
    assert command(*export, tmp_path / "a.zip")[0] == 0
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert archive.namelist() == ["01-zoes-cafe-shut.mp4", "02-its-over.mp4"]
        assert len(pictures(archive.extract("02-its-over.mp4", tmp_path))) == 36
    listed = command("jokes", file, "--json")[1][0]["jokes"]
    assert [(joke["number"], joke["laugh_seconds"]) for joke in listed] == [(1, 1), (2, 2)]
    assert command(*export, tmp_path / "a.m4a", "--joke", 2)[0] == 0
    assert pictures(tmp_path / "a.m4a") == []
    assert np.argmax(sound_of(tmp_path / "a.m4a") > 0.4) / RATE == pytest.approx(0.75, abs=0.01)
    assert "no joke 3" in command(*export, tmp_path / "b.m4a", "--joke", 3)[0]
    assert "for a reel or clips" in command(*export, tmp_path / "b.csv", "--seconds", 9)[0]


def test_a_recording_without_a_picture_gets_a_plain_one(tmp_path, command):
    sound = write_media(tmp_path / "a.wav", noise(14))
    file, reel = written(tmp_path / "a.json", saved.to_json(ANALYSIS)), tmp_path / "a.mp4"
    assert not clips.can_cut(sound) and clips.can_cut(SHELF)
    assert command("export", file, "--recording", sound, "--seconds", 4, "-o", reel)[0] == 0
    frames = pictures(reel)
    assert len(frames) == 91 and frames[0].max() < 80 and frames[30].max() > 200


def test_another_recording_is_refused(night, tmp_path, command):
    def refusal(file, recording):
        return command("export", file, "--recording", recording, "-o", tmp_path / "b.mp4")[0]

    keyed = written(tmp_path / "a.json", saved.to_json(replace(ANALYSIS, recording="0" * 32)))
    assert "not the recording that was analysed (night.mp4)" in refusal(keyed, night)
    old = RELEASED / "analysis.json"
    assert "long, not 43.7 s" in refusal(old, SKETCH)
    assert "no picture" in refusal(old, write_media(tmp_path / "a.wav", noise(43.745)))
    heard = written(tmp_path / "b.json", saved.to_json(ANALYSIS))
    assert "silent during" in refusal(heard, write_media(tmp_path / "b.wav", noise(14, 0)))
    assert not (tmp_path / "b.mp4").exists()
