import pytest

from funny.corpora.audacity import read_labels
from tests.support import written


@pytest.mark.parametrize("other", ["no laugh", "No_Laughter", "not a laugh", "applause", "Music 2"])
def test_other_sounds_are_not_laughs(tmp_path, other):
    assert read_labels(written(tmp_path / "a.txt", f"1\t2\t{other}\n")) == []
    for name in ("laugh", "", "big one", "laughter and applause"):
        file = written(tmp_path / "a.txt", f"1\t2\t{other}\n3\t4\t{name}\n")
        assert read_labels(file) == [(3, 4)]
