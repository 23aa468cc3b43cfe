import huggingface_hub.constants
import pytest

from tests.library.support import EPISODE
from tests.support import mock_server, written


@pytest.fixture
def corpus(tmp_path):
    for number in (1, 2):
        written(tmp_path / "corpus" / f"Tiny.S01E0{number}.Title.merged", EPISODE)
    return tmp_path / "corpus"


@pytest.fixture
def mirror(configure, tmp_path, monkeypatch):
    """The files, by path, of a local stand-in for GitHub and the Hub's datasets."""
    files = {}
    assert huggingface_hub.constants.ENDPOINT  # Read now, so that models still come from the Hub.
    with mock_server(
        lambda _, path, *__: (200, files[path[1:]]) if path[1:] in files else (404, {})
    ) as url:
        configure(github_url=url, cache_dir=tmp_path / "cache")
        monkeypatch.setenv("HF_ENDPOINT", url)
        yield files
