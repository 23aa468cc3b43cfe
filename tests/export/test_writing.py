from dataclasses import replace

import pytest

from funny.core import unfinished
from funny.core.errors import BadInput
from funny.export import formats, subtitles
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
