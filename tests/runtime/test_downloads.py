import hashlib
import json
import re

import pytest
from huggingface_hub import constants, hf_api

from funny.core.errors import FunnyError, ModelUnavailable
from funny.core.settings import CHECKPOINTS, Settings
from funny.runtime import downloads
from funny.runtime.downloads import CONFIG, WEIGHTS, fetch, fetch_file, is_cached
from tests.support import mock_server

NAME, OLD, NEW = "me/jokes", "a" * 40, "b" * 40


class Hub:
    """One repository, in which every file holds the name of its commit."""

    def __init__(self):
        self.main, self.refused, self.asked = OLD, None, []

    def answer(self, _method, path, *_):
        self.asked.append(path)
        if self.refused and self.refused in path:
            return 403, {}
        commit = next((commit for commit in (OLD, NEW) if commit in path), self.main)
        if "/tree/" in path:
            files = (CONFIG, WEIGHTS)
            return 200, [{"type": "file", "path": f, "size": 40, "oid": commit} for f in files]
        if "/resolve/" in path:
            return 200, commit.encode(), {"X-Repo-Commit": commit, "ETag": commit + path[-4:]}
        return 200, {"id": NAME, "sha": commit}


@pytest.fixture
def hub(monkeypatch, tmp_path):
    hub = Hub()
    with mock_server(hub.answer) as url:
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(hf_api.api, "endpoint", url)
        monkeypatch.setattr(downloads, "_in_use", {})
        yield hub


def weights_in_a_new_process():
    downloads._in_use.clear()
    return (fetch(NAME) / WEIGHTS).read_text()


def test_a_pinned_model_ignores_newer_commits_and_then_needs_no_network(hub, monkeypatch):
    monkeypatch.setitem(downloads.REVISIONS, NAME, OLD)
    hub.main = NEW
    assert not is_cached(NAME) and not hub.asked
    assert weights_in_a_new_process() == OLD
    hub.asked.clear()
    assert is_cached(NAME) and weights_in_a_new_process() == OLD and not hub.asked


def test_a_second_push_reaches_the_next_process(hub):
    assert weights_in_a_new_process() == OLD
    hub.main = NEW
    assert (fetch(NAME) / WEIGHTS).read_text() == OLD
    assert weights_in_a_new_process() == NEW
    hub.refused = "/"
    assert weights_in_a_new_process() == NEW


def test_an_update_that_breaks_off_leaves_the_older_copy_in_use(hub):
    fetch(NAME)
    hub.main, hub.refused = NEW, WEIGHTS
    assert weights_in_a_new_process() == OLD
    hub.refused = "/"
    assert weights_in_a_new_process() == OLD


def test_half_a_model_is_not_cached(hub):
    hub.refused = WEIGHTS
    with pytest.raises(ModelUnavailable, match=NAME):
        fetch(NAME)
    assert not is_cached(NAME)


def test_every_default_model_is_pinned():
    values = [field.default for field in Settings.model_fields.values()]
    for config in CHECKPOINTS.glob(f"*/{CONFIG}"):
        values += json.loads(config.read_text()).values()
    names = {v for v in values if isinstance(v, str) and re.fullmatch(r"[\w-]+/[\w.-]+", v)}
    assert "openai/whisper-base" in names and names <= set(downloads.REVISIONS)


def test_a_file_with_another_hash_is_discarded(configure, tmp_path):
    configure(cache_dir=tmp_path)
    with mock_server(lambda *_: (200, b"words")) as url:
        with pytest.raises(FunnyError, match="not the file that was expected"):
            fetch_file(url, "a.txt", hashlib.sha256(b"others").hexdigest())
        assert not list(tmp_path.glob("downloads/*"))
        kept = fetch_file(url, "a.txt", hashlib.sha256(b"words").hexdigest())
    assert kept.read_bytes() == b"words"
