import pytest

from funny.core.errors import BadInput
from funny.core.records import Line
from funny.text.inputs import read_track
from tests.text.support import ASK, LAST, REPLY, SCENE, UNNAMED, noted, read, turns


def srt(*cues):
    return "\n".join(
        f"{n}\n00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{cue}\n" for n, cue in enumerate(cues, 1)
    )


@pytest.mark.parametrize(
    "timing",
    [
        "0:00:01.500,0:00:03.000",
        "0:0:1.5 --> 0:0:3",
        "00:01.500 --> 00:03.000 align:start position:0%",
        "00:00:01,500-->00:00:03,000  X1:40 X2:600",
        "00:00:01:500 -> 00:00:03:000",
    ],
)
def test_every_form_of_times(timing):
    reading = read(f"{timing}\n$1\n")
    assert reading.lines == [Line(1.5, 3, ASK)] and reading.timed


@pytest.mark.parametrize(
    "cues",
    [
        ("[Mia] $1", "[Tom]\n$2", "[door slams] [Mia] $3"),
        ("- [MIA] $1\n- [TOM] $2", "[Music]", "[MIA]: $3"),
        ("(Mia) $1", "(Tom) $2", "(Mia) $3"),
        ("Mia: $1", "Tom (he/him): $2", "Mia: $3"),
        (">> MIA: $1 >> TOM: $2", "LAUGHTER", "<i>MIA [on phone]:</i>\n$3"),
        ("<v Mia>$1</v><v.loud Tom>$2</v>", "{\\an8}<v Mia>We need\\Na new kettle."),
    ],
)
def test_every_way_of_naming_speakers(cues):
    assert turns(read(srt(*cues))) == SCENE


@pytest.mark.parametrize(
    "words",
    [
        "It was\n2",
        "2",
        "1999",
        "Put {this} in C:\\new\\Notes.",
        "If a < b and c > d, R&D wins.",
        "WHO IS\nLAUGHING",
        "HERE IS MY PROBLEM: CATS.",
        "Step one: denial.",
        "From 1:00 to 2:00.",
        "-5 degrees.",
    ],
)
@pytest.mark.parametrize("header", ["", "WEBVTT\n\n"])
def test_a_cues_words_are_kept(words, header):
    expected = [(None, " ".join(words.split()))] * 2
    lines = read(header + srt(words, words)).lines
    assert [(line.speaker, line.text) for line in lines] == expected


@pytest.mark.parametrize("sound", ["[SIGHS]", "[Door Slams]", "[IN FRENCH]", "(Whispering)"])
def test_a_sound_in_brackets_is_not_a_name(sound):
    reading = read(srt(f"{sound} $1", f"{sound} $2", "$3"))
    assert turns(reading) == UNNAMED and sound in noted(reading)


def test_rolling_captions_are_said_once_and_repeats_every_time():
    assert turns(read(srt("$1", "$1", "$1\n$2", "$2", "$2\n$3"))) == UNNAMED
    assert turns(read(srt("$1", "$1\n$2", "$1\n$2\n$3"))) == UNNAMED
    assert turns(read(srt("$1", "$1\n$2")))[0][1].count(ASK) == 2
    assert turns(read(srt("$1", ASK.replace(" ", "\xa0") + "\n$2", "$2\n$3"))) == UNNAMED
    assert len(read(srt("No.", "No.", "No.")).lines) == 3


def test_cue_numbers_may_start_anywhere_and_words_may_follow_the_times():
    text = "7\n0:01 --> 0:02\n$1\n8\n0:02 --> 0:03 $2\n\n9\n\n0:03 --> 0:04\n$3"
    assert turns(read(text)) == UNNAMED
    assert not read("WEBVTT\n").lines


def test_vtt_identifiers_and_notes_are_not_words():
    reading = read(
        "WEBVTT\n\nSTYLE\n::cue { color: red }\n\n9f3a/12-0\n00:01.000 --> 00:02.000\n$1\n\n"
        "NOTE check\nthis\n\nsecond cue\n00:02.000 --> 00:03.000\n \n$2\n\n$3\n"
    )
    assert turns(reading) == UNNAMED and "check this" in noted(reading)


def test_an_ass_files_own_format_row_is_followed():
    reading = read(
        "[V4+ Styles]\nFormat: Name, Fontname\n[Events]\nFormat: Start, End, Actor, Text\n"
        "Dialogue: 0:00:01.00,0:00:02.00,Mia,{\\i1}$1{too fast}\n"
        "Dialogue: 0:00:01.00,0:00:02.00,Mia,{\\b1}$1\n"
        "Dialogue: 0:00:01.00,0:00:02.00,,{\\p1}m 0 0 l 9 9{\\p0}\n"
        "Comment: 0:00:02.00,0:00:03.00,Tom,Cut, sadly.\n"
        "Dialogue: 0:00:02.00,0:00:03.00,Tom,$2\nDialogue: 0:00:03.00,0:00:04.00,Mia,$3"
    )
    assert turns(reading) == SCENE
    assert "too fast" in noted(reading) and "Cut, sadly." in noted(reading)
    with pytest.raises(BadInput, match="line 2"):
        read("Dialogue: 0,0:00:01.00,0:00:02.00,,,0,0,0,,Hi\nDialogue: 0,soon,later,,,0,0,0,,Ho")


def test_a_recordings_own_track_has_notes_too():
    reading = read_track([(1, 2, "", f"{REPLY}\\N(laughter)"), (2, 3, "JD", LAST)])
    assert reading.lines == [Line(1, 2, REPLY), Line(2, 3, LAST, "JD")]
    assert "(laughter)" in noted(reading)
