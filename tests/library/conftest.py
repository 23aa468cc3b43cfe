import pytest

from tests.library.support import EPISODE
from tests.support import written


@pytest.fixture
def corpus(tmp_path):
    for number in (1, 2):
        written(tmp_path / "corpus" / f"Tiny.S01E0{number}.Title.merged", EPISODE)
    return tmp_path / "corpus"
