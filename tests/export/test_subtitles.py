import html
from dataclasses import replace

import pysubs2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from funny.core.records import Analysis, Word
from funny.corpora.audacity import read_labels
from funny.export import cues, formats, subtitles
from funny.text.subtitles import parse_subtitles
from tests.core.shows import line
from tests.export.support import saying
from tests.support import HOSTILE


@pytest.mark.parametrize("write", [subtitles.to_srt, subtitles.to_vtt])
def test_subtitles_keep_speakers_times_and_laughs(saved_clip, write):
    text, spoken = write(saved_clip.analysis), [m for m in saved_clip.analysis.moments if m.speech]
    assert [(x.start, x.end, x.speaker, x.text) for x in parse_subtitles(text, "a")] == [
        (m.start, m.end, m.speaker, m.text) for m in spoken
    ]
    assert text.count(subtitles.LAUGH) == len(saved_clip.analysis.laughs)
    assert "<img" not in write(saying(saved_clip.analysis, HOSTILE))


def test_audacity_labels_read_back(saved_clip, tmp_path):
    formats.write("audacity", saved_clip, file := tmp_path / "a.txt")
    assert read_labels(file) == [(laugh.start, laugh.end) for laugh in saved_clip.analysis.laughs]


@pytest.mark.parametrize("text", [r"{\p1}m 0 0", r"a\Nb\hc", "{aside}", "1 --> 2 <i>&amp;"])
def test_markup_in_a_line_stays_text(saved_clip, text):
    first = saved_clip.analysis.moments[:1]
    analysis = saying(replace(saved_clip.analysis, moments=first, laughs=()), text)
    *_, caption = subtitles.to_vtt(analysis).strip().splitlines()
    assert html.unescape(caption) == f"<v {text}>{text}" and caption.count("<") == 1
    _, _, caption = subtitles.to_srt(analysis).strip().splitlines()
    assert len(caption) == 2 * len(text) + 2 and not set(caption) & set("<>{}\\")


def cues_of(moment):
    return pysubs2.SSAFile.from_string(subtitles.to_srt(Analysis("a", 99, moments=(moment,))))


def test_a_long_line_breaks_at_its_clauses_and_follows_its_words():
    first, second = (
        "My grandfather worked at the same bank for forty years,",
        "until he lost interest in the whole business.",
    )
    texts = f"{first} {second}".split()
    times = [n * 0.3 + (2 if n >= 10 else 0) for n in range(len(texts))]
    words = tuple(Word(time, time + 0.3, text) for time, text in zip(times, texts, strict=True))
    found = cues_of(line(0, 7.4, " ".join(texts), words=words))
    assert [(cue.start, cue.end, " ".join(cue.plaintext.split())) for cue in found] == [
        (0, 5000, first),
        (5000, 7400, second),
    ]


@given(st.lists(st.text("abcé,.", min_size=1, max_size=14), min_size=1), st.integers(1, 60))
def test_cues_are_readable_and_lose_no_word(words, seconds):
    found = cues_of(replace(line(1, 1 + seconds, " ".join(words)), speaker="Ana"))
    rows = [cue.plaintext.splitlines() for cue in found]
    assert all(len(cue) <= 2 and max(map(len, cue)) <= 42 for cue in rows)
    assert all(0 <= cue.duration <= 7001 for cue in found)
    assert [word for cue in rows for word in " ".join(cue).split()[1:]] == words


def test_corrected_words_keep_to_the_time_in_which_they_were_spoken():
    moment = line(0, 9, "One two six", words=(Word(2, 3, "Won"), Word(4, 5, "too")))
    assert [word.start for word in cues.timed_words(moment)] == [2, 3, 4]
    assert cues.timed_words(replace(moment, text="One two"))[1] == Word(4, 5, "two")
