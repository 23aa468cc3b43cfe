import json
import re

import pytest

import funny
from funny.core.errors import BadInput
from funny.export import formats
from funny.pipeline import saved
from tests.released.test_formats import is_within
from tests.support import written


@pytest.mark.models
def test_saved_json_opens_again_unchanged(saved_clip, tmp_path):
    formats.write("json", saved_clip, file := tmp_path / "a.json")
    assert funny.analyze(file) == saved_clip.analysis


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
    assert is_within(json.loads(text), json.loads(saved.to_json(opened)))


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
def test_a_damaged_analysis_is_refused(saved_clip, tmp_path, old, new, words):
    with pytest.raises(BadInput, match=words):
        saved.read_analysis(
            written(tmp_path / "a.json", re.sub(old, new, saved.to_json(saved_clip.analysis)))
        )
