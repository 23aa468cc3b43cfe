"""What must hold for every kind of document."""

import random
import re

import pytest

from funny.text.documents import read_document
from funny.text.reading import listed

# Each # becomes a word that occurs nowhere else, and ^ one in capitals.
ROWS = [
    *["", "", "# #.", "# # #", "^ ^", "^", "#: #", "^: # #?", "^ (#): #", "# (# #) #", "(#)"],
    *["[#] #", "[^] #", "- # - ^", "# {#} #", "*#* _#_", "# (#", "#) #", "First: #", "<# #> #"],
    *["     # #", "               ^", "INT. ^", "^     ^", "/* #", "# */", "[[#]]", "12", "@^"],
]
KINDS = {
    "prose": [],
    "markdown": ["**^:** #", "= #", "> #", "[#](#)", "```#", "`#`"],
    "subtitles": ["00:00:01,000 --> 00:00:02,000"] * 8 + ["NOTE #", "<v ^>#", "^ 0:01"],
    "vtt": ["WEBVTT"] + ["00:01.000 --> 00:02.000"] * 8 + ["NOTE #"],
    "ass": ["Dialogue: 0,0:00:01.00,0:00:02.00,,,0,0,0,,# {#}\\N^: #"] * 8,
    "transcript": ["0:01", "^ 0:01", "[00:01] #", "0:01 # #", "^ (#) 0:01"] * 4,
    "chat": ["1/2/26, 9:10 PM - ^: #", "1/2/26, 9:10 PM - # #", "^ 9:10 PM", "9:10 PM"] * 4,
}
RUNS = [
    *["\n", " ", " \n", "{", "{a", "(", "(a", "(a)", "[", "[[", "[a](", "<", "<a ", "<i>", "<!--"],
    *["<v ", "*a ", "_a ", "/*", "-", "1", "1:", ".", "A", "A ", "&", "a: ", "LAUGHTER ", "`"],
]
OPENINGS = {
    "prose": "Hi ",
    "markdown": "# Draft\nHi ",
    "html": "<p>Hi</p>",
    "screenplay": "INT. HALL\n\nMIA\nHi ",
    "subtitles": "1\n00:00:01,000 --> 00:00:02,000\nHi ",
    "ass": "Dialogue: 0,0:00:01.00,0:00:02.00,,,0,0,0,,Hi ",
    "transcript": "0:01\nHi\n0:02\nHo ",
    "chat": "1/2/26, 9:10 PM - Mia: Hi ",
}


def unique_word(number):
    return "zq" + "".join(chr(ord("a") + int(digit)) for digit in f"{number:05}")


@pytest.mark.parametrize("kind", KINDS)
def test_no_word_is_lost_without_a_note(kind):
    chance = random.Random(kind)
    for _ in range(300):
        rows = KINDS[kind][:1] + chance.choices(ROWS + KINDS[kind], k=chance.randint(1, 14))

        def word(mark):
            return (
                unique_word(mark.start()).upper() if mark[0] == "^" else unique_word(mark.start())
            )

        text = re.sub("[#^]", word, "\n".join(rows)) + "\n"
        reading = read_document(text, "pasted")
        shown = " ".join([*(f"{x.speaker} {x.text}" for x in reading.lines), *reading.notes])
        lost = set(re.findall(r"zq[a-j]+", text.lower())) - set(
            re.findall(r"zq[a-j]+", shown.lower())
        )
        assert not lost, text
        said = re.findall(r"zq[a-j]+", " ".join(line.text for line in reading.lines).lower())
        assert len(said) == len(set(said)), text


@pytest.mark.parametrize("kind", OPENINGS)
def test_long_runs_take_linear_time(kind):
    """Nothing is timed: in quadratic time, these would hold the test up for many minutes."""
    for run in RUNS:
        text = OPENINGS[kind] + run * (40_000 // len(run)) + "x\n"
        assert read_document(text, "pasted").lines[0].text.startswith("Hi"), run


def test_many_names_take_linear_time():
    names = [f"{unique_word(n)[::-1][:length]}".upper() for n in range(10_000) for length in (4, 7)]
    text = "Monica: Hi\nMNCA: Hi\n" + "".join(f"{name}: Hi\n" for name in names)
    lines = read_document(text, "pasted").lines
    assert len(lines) == len(names) + 2 and lines[1].speaker == "Monica"


def test_a_long_list_says_how_many_more_there_are():
    assert listed(["a", "b", "a"]) == "“a”, “b”"
    assert listed(f"{n:096}" for n in range(50)).endswith("and 30 more")
