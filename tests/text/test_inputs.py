from pathlib import Path

import pytest

import funny
from funny.core.errors import BadInput, LimitExceeded
from funny.core.records import Request
from funny.text.inputs import read_texts
from tests.support import SUBTITLES, written

CLIP = Path("clip.mp4")
TIMED = "Mia  0:01\nHello.\nTom  0:03\nHi. (Laughter)"


def test_a_timed_transcript_counts_as_subtitles_wherever_it_is_given(tmp_path):
    file = written(tmp_path / "a.txt", TIMED)
    for request in (
        Request.of_text(TIMED),
        Request(file),
        Request(CLIP, subtitles=file),
        Request(CLIP, script=file),
        Request(CLIP, script_text=TIMED),
    ):
        texts = read_texts(request)
        assert [line.start for line in texts.subtitles] == [1, 3] and texts.script is None
        assert "(Laughter)" in texts.notes[0]


def test_beside_subtitles_a_timed_transcript_is_the_script():
    texts = read_texts(Request(CLIP, SUBTITLES, script_text=TIMED))
    assert [line.speaker for line in texts.script] == ["Mia", "Tom"] and texts.subtitles


def test_text_without_speech_says_what_it_held():
    with pytest.raises(BadInput, match=r"pasted text holds no spoken words.*\[Music\]"):
        read_texts(Request.of_text("[Music]"))
    with pytest.raises(BadInput, match="no spoken words"):
        read_texts(Request.of_text(""))


def test_pasted_text_has_the_same_limit_as_a_file(configure):
    configure(max_text_mb=0.00001)
    with pytest.raises(LimitExceeded, match="larger"):
        read_texts(Request.of_text("This is too long."))


def test_far_too_many_rows_are_refused_before_they_are_read():
    with pytest.raises(LimitExceeded, match="100,000 rows"):
        read_texts(Request.of_text("a\n" * 100_001))


def test_a_file_and_text_do_not_go_together():
    for arguments in ({}, {"file": CLIP, "text": "Hi"}):
        with pytest.raises(BadInput, match="either"):
            funny.analyze(**arguments)
    with pytest.raises(BadInput, match="both"):
        read_texts(Request(CLIP, script=CLIP, script_text="Hi"))
