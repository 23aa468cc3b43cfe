from funny.files.folders import expand


def test_a_folder_gives_its_recordings_and_the_texts_that_belong_to_none(tmp_path):
    for name in ("a.mp4", "a.en.srt", "A.txt", "b.txt", ".c.txt", "d.png"):
        (tmp_path / name).touch()
    clip, joke = str(tmp_path / "a.mp4"), str(tmp_path / "b.txt")
    assert expand([str(tmp_path), "-"], [".srt", ".txt"]) == [clip, joke, "-"]
    assert expand([str(tmp_path)]) == [clip]
