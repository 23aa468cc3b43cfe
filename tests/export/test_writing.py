from funny.export import formats, subtitles


def test_the_command_writes_several_files_and_overwrites_none(saved_clip, tmp_path, command):
    formats.write("json", saved_clip, source := tmp_path / "a.json")
    assert command("export", source, "-o", tmp_path / "a.srt", "-o", tmp_path / "a.CSV")[0] == 0
    assert (tmp_path / "a.srt").read_text() == subtitles.to_srt(saved_clip.analysis)
    assert "already exists" in command("export", source, "-o", tmp_path / "a.CSV")[0]
    assert "--recording" in command("export", source, "-o", tmp_path / "a.mp4")[0]
