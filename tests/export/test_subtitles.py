import html
from dataclasses import replace

import pytest

from funny.corpora.audacity import read_labels
from funny.export import formats, subtitles
from funny.text.subtitles import parse_subtitles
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
