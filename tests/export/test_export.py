import csv
import io
import json
import re
from dataclasses import replace

import av
import numpy as np
import pytest

import funny
from funny.core import sample
from funny.core.errors import BadInput
from funny.core.records import Clip
from funny.corpora.audacity import read_labels
from funny.export import formats, laugh_track, reel, spreadsheet, subtitles
from funny.media import preview
from funny.pipeline import saved
from funny.text.subtitles import parse_subtitles
from tests.support import HOSTILE, RATE, SKETCH, blank_frames, sound_of, write_media, written


def saying(analysis, text):
    moments = tuple(replace(moment, text=text, speaker=text) for moment in analysis.moments)
    return replace(analysis, file=text, moments=moments, notes=(text,), llm=text)


def test_saved_json_opens_again_unchanged(shelf, tmp_path):
    formats.write("json", shelf, file := tmp_path / "a.json")
    assert funny.analyze(file) == shelf.analysis


def test_an_analysis_of_format_one_opens(tmp_path):
    text = """{"format_version": 1, "file": "a.mp4", "duration": 3.0, "notes": [],
    "lines_from": "subtitles",
    "laughs": [{"start": 2.0, "end": 3.0, "confidence": 0.9}], "laughter_curve": [0.1],
    "checkpoint": "0123", "threshold": 0.3, "llm": null, "moments": [{"start": 0.0, "end": 2.0,
    "text": "Hi.", "speaker": "Ana", "speech": true, "window_end": 1.9, "score": 0.5,
    "expected_laugh_seconds": 1.2, "shares": {"audio": 0.4, "vision": 0.0, "text": 0.6},
    "contributions": {"audio": 0.1, "vision": 0.0, "text": 0.1}, "frame_times": [],
    "heard_laugh_seconds": 1.0, "llm_score": null}]}"""
    opened = saved.read_analysis(written(tmp_path / "a.json", text, "utf-16"))
    assert json.loads(saved.to_json(opened)) == json.loads(text)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"format_version": 1', '"format_version": 2', "newer version"),
        ('"score": ', '"score": 9', "out of range|not valid"),
        (r'"duration": [\d.]+', '"duration": NaN', "out of range"),
        ('"start": [\\d.]+', '"start": "<b>"', "start is missing or not valid"),
        ("}$", "", "not an analysis"),
    ],
)
def test_a_damaged_analysis_is_refused(shelf, tmp_path, old, new, words):
    with pytest.raises(BadInput, match=words):
        saved.read_analysis(
            written(tmp_path / "a.json", re.sub(old, new, saved.to_json(shelf.analysis)))
        )


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\tx"])
def test_no_cell_starts_a_formula(shelf, text):
    row = next(csv.DictReader(io.StringIO(spreadsheet.to_csv(saying(shelf.analysis, text)))))
    assert row["text"] == row["speaker"] == f"'{text}"
    assert float(row["score"]) == shelf.analysis.moments[0].score


@pytest.mark.parametrize("write", [subtitles.to_srt, subtitles.to_vtt])
def test_subtitles_keep_speakers_times_and_laughs(shelf, write):
    text, spoken = write(shelf.analysis), [m for m in shelf.analysis.moments if m.speech]
    assert [(x.start, x.end, x.speaker, x.text) for x in parse_subtitles(text, "a")] == [
        (m.start, m.end, m.speaker, m.text) for m in spoken
    ]
    assert text.count(subtitles.LAUGH) == len(shelf.analysis.laughs)
    assert "<img" not in write(saying(shelf.analysis, HOSTILE))


def test_audacity_labels_read_back(shelf, tmp_path):
    formats.write("audacity", shelf, file := tmp_path / "a.txt")
    assert read_labels(file) == [(laugh.start, laugh.end) for laugh in shelf.analysis.laughs]


def test_the_reel_has_the_biggest_laughs_with_captions(shelf, tmp_path):
    formats.write("reel", shelf, file := tmp_path / "a.mp4")
    spans = reel.spans(shelf.analysis)
    assert all(any(a < x.start and x.end <= b for a, b in spans) for x in shelf.analysis.laughs)
    with av.open(file) as container:
        lengths = [float(stream.duration * stream.time_base) for stream in container.streams]
    assert lengths == pytest.approx([sum(b - a for a, b in spans)] * 2, abs=0.2)
    ours, source = (
        next(preview.decoded(video, "video", time)).to_image()
        for video, time in ((file, 1), (shelf.preview, spans[0][0] + 1))
    )
    difference = np.abs(np.asarray(ours, int) - np.asarray(source)).mean((1, 2))
    assert difference[-50:].max() > 15 > 3 * np.median(difference[:-100])
    with pytest.raises(BadInput, match="needs the recording"):
        formats.write("reel", Clip(shelf.analysis), file)


@pytest.mark.parametrize("own_laughter", [False, True])
def test_a_laugh_track_comes_where_it_is_predicted(tmp_path, command, own_laughter):
    sound = np.append(sound_of(SKETCH, 0, 5.6), np.zeros(4 * RATE))
    file = write_media(tmp_path / "a.mp4", sound, frames=blank_frames(9.6) * own_laughter)
    options = ["--laughter", sample.LAUGHTER] * own_laughter
    target = tmp_path / "b.mp4"
    assert command("export", file, "-o", target, "--format", "laugh-track", *options)[0] == 0
    added = sound_of(target, 0, 9.5) - sound_of(file, 0, 9.5)
    spans = laugh_track.spans(funny.analyze(file))
    for start, end in spans:
        assert added[round(start * RATE) : round(end * RATE)].std() > 0.02
    assert added[: round(spans[0][0] * RATE)].std() < 0.01
    assert bool(list(preview.decoded(target, "video", 0, 1))) == own_laughter


def test_a_clip_with_an_audience_gets_no_laugh_track(shelf, tmp_path):
    with pytest.raises(BadInput, match="already has an audience"):
        formats.write("laugh-track", shelf, tmp_path / "a.mp4")


def test_the_command_writes_several_files_and_overwrites_none(shelf, tmp_path, command):
    formats.write("json", shelf, source := tmp_path / "a.json")
    assert command("export", source, "-o", tmp_path / "a.srt", "-o", tmp_path / "a.CSV")[0] == 0
    assert (tmp_path / "a.srt").read_text() == subtitles.to_srt(shelf.analysis)
    assert "already exists" in command("export", source, "-o", tmp_path / "a.CSV")[0]
    assert "--recording" in command("export", source, "-o", tmp_path / "a.mp4")[0]
