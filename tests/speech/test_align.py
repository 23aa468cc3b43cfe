import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from funny.core.records import Line
from funny.speech import load_aligner
from funny.speech.align import frames_of_words
from funny.text.subtitles import read_subtitles
from tests.support import SKETCH, SUBTITLES, sound_of

pytestmark = pytest.mark.models

BLANK, SPACE = 0, 1
FIRST = read_subtitles(SUBTITLES)[0]


def clearly(frames):
    return (20 * torch.eye(6)[frames]).log_softmax(-1)


def read(start, end):
    return sound_of(SKETCH, start, end)


@given(st.lists(st.tuples(st.lists(st.integers(2, 5), max_size=4), st.integers(0, 5)), min_size=1))
def test_each_word_is_found_from_its_first_letter_to_its_last(words):
    spellings, frames, expected = [[2, SPACE]], [2, SPACE], {0: (0, 1)}
    for place, (letters, pause) in enumerate(words, 1):
        spellings.append([*letters, SPACE] if letters else [])
        if letters:
            expected[place] = (len(frames), len(frames) + 2 * len(letters) - 1)
            frames += [code for letter in letters for code in (letter, BLANK)]
            frames += [BLANK] * pause + [SPACE]
    assert frames_of_words(spellings, clearly(frames), BLANK) == expected


def test_a_doubled_letter_needs_a_frame_between():
    assert frames_of_words([[2, 2, SPACE]], clearly([2, 2, SPACE]), BLANK) == {}
    assert frames_of_words([[2, 2, SPACE]], clearly([2, BLANK, 2, SPACE]), BLANK) == {0: (0, 3)}


@pytest.mark.parametrize("written", ["42", "Żółć", "well—no"])
def test_a_word_with_other_characters_is_timed_and_kept_as_written(written):
    texts = FIRST.text.split()
    texts[1] = written
    line = load_aligner().tighten(Line(FIRST.start, FIRST.end, " ".join(texts)), read)
    assert [word.text for word in line.words] == texts
    assert (line.start, line.end) == pytest.approx((FIRST.start, FIRST.end), abs=0.25)
    assert line.words[0].end <= line.words[1].start < line.words[1].end <= line.words[2].start


@pytest.mark.parametrize(("text", "samples"), [("♪ …", 16_000), ("word " * 50, 8000), ("Hi", 100)])
def test_a_line_that_cannot_be_found_is_unchanged(text, samples):
    line = Line(1, 2, text)
    assert load_aligner().tighten(line, lambda *_: np.zeros(samples, np.float32)) == line
