from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from funny.core import intervals
from funny.core.errors import BadInput
from funny.core.records import CURVE_RATE, Line, Request
from funny.laughter.heard import Heard
from funny.pipeline.given_subtitles import check_subtitles, read_texts
from funny.text.word_times import spread_over_speech
from tests.support import written


def talk(seed):
    """Forty lines of five words each, at uneven times from 25 s on."""
    edges = (25 + np.random.default_rng(seed).uniform(0.8, 4, 80).cumsum()).round(2).tolist()
    texts = (" ".join(f"t{seed}x{line}x{word}" for word in range(5)) for line in range(40))
    return [Line(*fields) for fields in zip(edges[::2], edges[1::2], texts, strict=True)]


SAID = talk(0)
SPEECH = tuple((line.start, line.end) for line in SAID)
HEARD = Heard(speech=SPEECH, speech_curve=tuple(intervals.to_mask(SPEECH, CURVE_RATE, 2500) * 1.0))
CUES = [replace(line, end=line.end + 0.6) for line in SAID]  # They outstay their words.


def checked(cues, language="en", is_chosen=True):
    words = [word for line in SAID for word in spread_over_speech(line, ()).words]
    cues, notes = check_subtitles(cues, HEARD, lambda _: (words, language), is_chosen=is_chosen)
    return cues, " ".join(notes)


def retimed(cues, scale, shift):
    return [replace(x, start=x.start * scale + shift, end=x.end * scale + shift) for x in cues]


@pytest.mark.parametrize("shift", [0, -0.15])
def test_well_timed_subtitles_stay_as_they_are_and_need_no_transcript(shift):
    cues = retimed(CUES, 1, shift)
    assert check_subtitles(cues, HEARD, None, is_chosen=True) == (cues, [])


@pytest.mark.parametrize("translated", [False, True])
@pytest.mark.parametrize(
    ("scale", "shift", "note"),
    [
        (1, 2.5, "s earlier"),
        (1, -20, "s later"),
        (25 / 23.976, 0, "frame rate"),
        (23.976 / 25, 11, "frame rate"),
    ],
)
def test_subtitles_are_put_back_within_a_fifth_of_a_second(scale, shift, note, translated):
    given = [replace(cue, text="ganz andere Worte") for cue in CUES] if translated else CUES
    cues, notes = checked(retimed(given, scale, shift))
    assert [cue.start for cue in cues] == pytest.approx([cue.start for cue in CUES], abs=0.2)
    assert note in notes


def test_the_words_place_an_excerpt_in_longer_subtitles():
    cues, notes = checked([Line(1, 2, "Long before."), *retimed(CUES, 1, 600)])
    assert cues[0].start == pytest.approx(CUES[0].start, abs=0.2) and "“Long before.”" in notes


@pytest.mark.parametrize(
    ("cues", "is_chosen", "note"),
    [
        (talk(1), True, "do not match"),
        ([], True, "no spoken words"),
        ([Line(30, 32, "PARIS, 1920")], True, "“PARIS, 1920”"),
        (CUES[:3], False, "cover little"),
    ],
)
def test_unfit_subtitles_give_way(cues, is_chosen, note):
    used, notes = checked(cues, is_chosen=is_chosen)
    assert not used and note in notes


def test_subtitles_of_one_part_are_kept_with_a_note_of_the_rest():
    cues, notes = checked(CUES[:3])
    assert cues == CUES[:3] and "no words for the speech from 0:" in notes


def test_only_a_recording_can_do_without_subtitles_that_cannot_be_read(tmp_path):
    subtitles = written(tmp_path / "a.srt", "nothing of use")
    texts = read_texts(Request(Path("a.mp4"), subtitles))
    assert texts.subtitles is None and "a.srt" in texts.notes[0]
    for request in (
        Request.of_text("Hi.", subtitles=subtitles),
        Request(Path("a.mp4"), tmp_path / "b"),
    ):
        with pytest.raises(BadInput):
            read_texts(request)


@pytest.mark.parametrize(("misheard", "is_kept"), [({1, 3}, True), ({0, 2, 4}, False)])
def test_a_lone_cue_is_kept_if_most_of_its_words_are_heard(misheard, is_kept):
    words = ["other" if n in misheard else word for n, word in enumerate(CUES[5].text.split())]
    cue = replace(CUES[5], text=" ".join(words))
    assert checked([cue])[0] == ([cue] if is_kept else [])
