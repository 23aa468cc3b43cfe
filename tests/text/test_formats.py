"""Subtitles, scripts, labels and tables, as people really save them."""

import unicodedata
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from funny.core.errors import BadInput, FunnyError, LimitExceeded
from funny.core.records import Line, Request
from funny.corpora.audacity import read_labels
from funny.corpora.episodes import parse_name
from funny.corpora.sitcoms import parse_episode
from funny.corpora.speeches import marked_cues
from funny.files.tables import read_table, seconds
from funny.scenes.layouts import parse_layout
from funny.text.captions import spoken_text
from funny.text.inputs import read_pasted, read_texts
from funny.text.subtitles import parse_subtitles, read_subtitles
from tests.support import SCRIPT, written

SRT = """1
00:00:01,000 --> 00:00:02,500
ANA: The café is <i>closed</i>.

2
00:00:03,000 --> 00:00:04,000
[laughter]

3
00:00:05,000 --> 00:00:06,000
BEN: Naïve of you.
"""
VTT = """WEBVTT

NOTE not spoken

first
00:01.000 --> 00:02.500 align:start
<v Ana>The café is closed.

00:05.000 --> 00:06.000
<v Ben>Naïve of you.
"""
ASS = r"""[Script Info]
[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:01.00,0:00:02.50,Default,Ana,0,0,0,,The café\Nis {\i1}closed{\i0}.
Dialogue: 0,0:00:05.00,0:00:06.00,Default,Ben,0,0,0,,Naïve of you.
"""
LINES = [Line(1, 2.5, "The café is closed.", "Ana"), Line(5, 6, "Naïve of you.", "Ben")]

pieces = st.sampled_from(
    [
        *SRT.splitlines(),
        *VTT.splitlines(),
        *ASS.splitlines(),
        *'\n\n\n-:()[]<>{},;\t"',
        "-->",
        "1.5",
    ]
)
messy = st.lists(pieces | st.text(max_size=8), max_size=30).map("\n".join)


@pytest.mark.parametrize("text", [SRT, VTT, ASS], ids=["srt", "vtt", "ass"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_subtitles_reads_alike(tmp_path, text, encoding, ending):
    assert (
        read_subtitles(written(tmp_path / "a.SRT", text.replace("\n", ending), encoding)) == LINES
    )


def test_decomposed_accents_and_invisible_marks_change_nothing(tmp_path):
    text = unicodedata.normalize("NFD", SRT).replace("ANA", "\x1b[32mANA").replace("you.", "you.\0")
    assert read_subtitles(written(tmp_path / "a.srt", text)) == LINES


def test_a_damaged_first_label_is_not_taken_for_a_title(tmp_path):
    with pytest.raises(BadInput, match="line 1"):
        read_labels(written(tmp_path / "a.txt", "n/a\t2.5\tlaugh\n4\t5\tlaugh\n"))


def test_a_cue_with_two_speakers_gives_two_lines():
    lines = parse_subtitles("1\n00:00:01,000 --> 00:00:03,000\n- Ready?\n- Never.\n", "a")
    assert lines == [Line(1, 2, "Ready?"), Line(2, 3, "Never.")]


def test_a_broken_time_is_named():
    with pytest.raises(BadInput, match="line 10"):
        parse_subtitles(SRT.replace("00:00:05,000", "00:00:0x,000"), "a.srt")


@pytest.mark.parametrize(
    "text",
    ["So I left (Laughter) again", "So I left -- (laughter) -- again", "So I left [LAUGHS] again"],
)
def test_a_caption_and_its_dashes_never_reach_the_model(text):
    assert spoken_text(text) == "So I left again"


@pytest.mark.parametrize(
    "text",
    [
        SCRIPT,
        "The Book\n\n[Scene: a library]\n" + SCRIPT.replace("ANA:", "Ana: (yawning)"),
        SCRIPT.replace(": ", "\n    "),
        "<html><title>x</title><p><b>" + SCRIPT.replace(":", ":</b>").replace("\n", "<p><b>"),
    ],
    ids=["plain", "directions", "name alone", "html"],
)
def test_every_style_of_script_reads_alike(text):
    assert [(line.speaker, line.text) for line in read_pasted(text).lines] == [
        ("Ana", "I read a book about gravity."),
        ("Ben", "Was it any good?"),
        ("Ana", "I couldn't put it down."),
    ]


def test_text_past_a_limit_is_refused(tmp_path, configure):
    configure(max_lines=2)
    with pytest.raises(LimitExceeded, match="3 lines"):
        read_texts(Request(written(tmp_path / "a.txt", SCRIPT)))
    configure(max_text_mb=0.00001)
    with pytest.raises(LimitExceeded, match="larger"):
        read_texts(Request(tmp_path / "a.txt"))


@given(messy)
def test_any_text_gives_ordered_lines_or_a_message(text):
    with suppress(FunnyError):
        lines = parse_subtitles(text, "a")
        assert all(line.text and 0 <= line.start <= line.end for line in lines)
        assert all(a.start <= b.start for a, b in pairwise(lines))
    with suppress(FunnyError):
        reading = read_pasted(text)
        assert all(line.text for line in reading.lines)
        assert reading.timed or all(a.end <= b.start for a, b in pairwise(reading.lines))
    assert all(cue.text for cue in (*parse_episode(text), *marked_cues(text)))


@given(messy)
def test_any_file_gives_rows_or_a_message(tmp_path_factory, text):
    file = written(tmp_path_factory.getbasetemp() / "messy.txt", text)
    with suppress(FunnyError):
        assert all(start < end for start, end in read_labels(file))
    with suppress(FunnyError):
        assert all("1" in row for _, row in read_table(file, ["1"]))
    with suppress(FunnyError):
        assert all(0 <= thing.x <= 1 for thing in parse_layout(text, "a"))


@pytest.mark.parametrize(
    "text",
    [
        "1.5\t2.5\tlaugh\n4\t5\tLaugh\n6\t7\tapplause\n",
        "1,5\t2,5\t\r\n\\\t100\t200\r\n\r\n4\t5\t\r\n",
        "start,end,label\n1.5,2.5,laugh\n4,5,laugh\n",
    ],
)
def test_audacity_labels(tmp_path, text):
    assert read_labels(written(tmp_path / "a.txt", text)) == [(1.5, 2.5), (4, 5)]


@pytest.mark.parametrize(
    "text",
    [
        "file,start\na.mp4,1.5\n",
        "My labels\n\nFile;START\n;\na.mp4;1,5\n",
        "file\tstart\na.mp4\t0:01.5",
    ],
)
def test_tables(tmp_path, text):
    ((where, row),) = read_table(written(tmp_path / "a.csv", text), ("file", "start"))
    assert (row["file"], seconds(row["start"], where)) == ("a.mp4", 1.5)


@pytest.mark.parametrize(
    "name", ["Show.S01E03.Pilot", "show 1x03 Pilot", "Show season 1 ep 3 Pilot"]
)
def test_episode_names(name):
    assert parse_name(name) == ("Show", 1, 3, "Pilot")


def test_a_laugh_in_the_corpus_belongs_to_the_cue_before_it():
    cues = parse_episode("# ANA\n1.0\nHow many?\n2.0\n# BEN\n2.5\n42\n3.0\n3.2\n**LOL**\n")
    assert [(c.speaker, c.text, c.laughed) for c in cues] == [
        ("ANA", "How many?", False),
        ("BEN", "42", True),
    ]
