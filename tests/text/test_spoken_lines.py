import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from funny.core.records import Line, Word
from funny.text.matching import time_script
from funny.text.spoken_lines import lines_from_words
from funny.text.word_times import spread_over_speech


def spoken(text, pauses=()):
    """A word every half second, after the pause for its place. "?" is unclear speech."""
    words, time = [], 0
    for place, word in enumerate(text.split()):
        time += pauses[place] if place < len(pauses) else 0
        words.append(Word(time, time + 0.5, "" if word == "?" else f" {word}"))
        time += 0.5
    return words


@pytest.mark.parametrize(
    "lines",
    [
        ["Just pick one.", "Any one."],
        ["Look how far we came", "In one year I met Bob"],
        ["She was like What are you doing?"],
        ["I went to the... Zoo."],
        ["It is -5 out there."],
    ],
)
@settings(max_examples=10, derandomize=True)
@given(pauses=st.lists(st.integers(0, 12), min_size=3))
def test_the_words_alone_decide_where_a_line_ends(lines, pauses):
    found = lines_from_words(spoken(" ".join(lines), pauses))
    assert [line.text for line in found] == lines
    assert [[word.text for word in line.words] for line in found] == [x.split() for x in lines]


def test_a_turn_unclear_speech_and_a_long_silence_end_a_line():
    found = lines_from_words(spoken("well -no ? then again", [0, 0, 0, 0, 30]))
    assert [line.text for line in found] == ["well", "no", "", "then", "again"]
    assert [line for line in found if line.unclear] == [Line(1, 1.5, "", unclear=True)]


def test_a_script_keeps_its_own_words_and_lists_what_it_displaces():
    script = [Line(0, 0, "A well-known man walks into a bar."), Line(0, 0, "He says ouch to it.")]
    said = "A well known man frankly walks into a bar. Really. He says ouch to it. Good night all."
    lines, unheard, unscripted, transcribed = time_script(script, spoken(said))
    assert [line.text for line in lines] == [*(line.text for line in script), "Good night all."]
    assert lines[0].words[1:4] == (
        Word(0.5, 1.5, "well-known"),
        Word(1.5, 2, "man"),
        Word(2.5, 3, "walks"),
    )
    assert not unheard and unscripted == ["frankly", "Really."]
    assert transcribed == lines[-1:]


def test_the_words_of_a_cue_are_spread_over_its_speech():
    line = spread_over_speech(Line(0, 9, "one two six ten"), [(1, 3), (6, 8), (20, 21)])
    assert [(word.start, word.end) for word in line.words] == [(1, 2), (2, 3), (6, 7), (7, 8)]
    assert spread_over_speech(Line(0, 2, "one two"), []).words[1] == Word(1, 2, "two")
