import pytest

from funny.files.atomic import made_once, whole_file, whole_folder


def test_a_file_is_replaced_only_when_it_is_whole(tmp_path):
    (file := tmp_path / "a.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt), whole_file(file) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    with whole_file(file) as draft:
        draft.write_text("new")
        assert file.read_text() == "old"
    assert file.read_text() == "new" and list(tmp_path.iterdir()) == [file]


def test_a_folder_that_fails_leaves_nothing(tmp_path):
    with pytest.raises(ValueError), whole_folder(tmp_path / "a") as draft:
        (draft / "b").write_text("half")
        raise ValueError
    assert not list(tmp_path.iterdir())


def test_a_folder_is_made_once(tmp_path):
    made_once(folder := tmp_path / "deep" / "a", lambda draft: (draft / "b").write_text("first"))
    made_once(folder, lambda draft: (draft / "b").write_text("second"))
    assert (folder / "b").read_text() == "first"
