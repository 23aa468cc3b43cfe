import json
from dataclasses import replace

import pytest

from funny.core import unfinished
from funny.core.errors import BadInput
from funny.core.records import Clip
from funny.export import formats, subtitles
from tests.core.shows import show
from tests.support import SKETCH


def test_the_command_writes_several_files_and_overwrites_none(saved_clip, tmp_path, command):
    formats.write("json", saved_clip, source := tmp_path / "a.json")
    assert command("export", source, "-o", tmp_path / "a.srt", "-o", tmp_path / "a.CSV")[0] == 0
    assert (tmp_path / "a.srt").read_text() == subtitles.to_srt(saved_clip.analysis)
    assert "already exists" in command("export", source, "-o", tmp_path / "a.CSV")[0]
    assert "--recording" in command("export", source, "-o", tmp_path / "a.mp4")[0]


@pytest.mark.parametrize("name", formats.FORMATS)
@pytest.mark.parametrize("lines", [0, 3])
def test_no_export_of_a_cancelled_analysis_looks_complete(saved_clip, tmp_path, name, lines):
    analysis = replace(saved_clip.analysis, moments=saved_clip.analysis.moments[:lines])
    clip, file = replace(saved_clip, analysis=analysis), tmp_path / "a"
    if formats.FORMATS[name].shows_notes:
        formats.write(name, clip, file, stopped=unfinished.CANCELLED)
        assert "Unfinished analysis" in file.read_text()
    else:
        with pytest.raises(BadInput, match="Unfinished analysis"):
            formats.write(name, replace(clip, preview=SKETCH), file, stopped=unfinished.CANCELLED)


def test_a_saved_copy_stays_unfinished(saved_clip, tmp_path, command):
    formats.write("json", saved_clip, file := tmp_path / "a.json", stopped=unfinished.CANCELLED)
    assert "Unfinished analysis" in command("export", file, "-o", tmp_path / "a.txt")[0]


@pytest.mark.models
def test_a_set_without_laughs_reads_zero_once_there_was_an_audience(tmp_path, command):
    file, target = tmp_path / "a.json", tmp_path / "b.json"
    formats.write("json", Clip(show("A joke.", laughter_curve=(0.0,) * 30)), file)
    assert command("export", file, "--audience", "-o", target)[0] == 0
    rates = [json.loads(f.read_text())["summary"]["laughs_per_minute"] for f in (file, target)]
    assert rates == [None, 0]
