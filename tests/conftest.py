import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

# Before anything reads the settings: the tests never touch a user's library or cache.
SCRATCH = Path(tempfile.mkdtemp(prefix="funny-tests-"))
DEVICE = {name: value for name, value in os.environ.items() if name == "FUNNY_DEVICE"}
for variable in [name for name in os.environ if name.startswith("FUNNY_")]:
    del os.environ[variable]
os.environ |= DEVICE | {
    "FUNNY_CACHE_DIR": str(SCRATCH / "cache"),
    "FUNNY_DATA_DIR": str(SCRATCH / "data"),
    "FUNNY_BACKGROUND_SCORING": "0",
    "FUNNY_STARTER_DATASETS": "0",
}
if workers := os.environ.get("PYTEST_XDIST_WORKER_COUNT"):
    os.environ["OMP_NUM_THREADS"] = str(max(1, os.process_cpu_count() // int(workers)))

hypothesis_settings.register_profile("quick", derandomize=True, deadline=None, database=None)
hypothesis_settings.register_profile("fuzz", max_examples=5000, deadline=None, database=None)
hypothesis_settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

from funny import cli  # noqa: E402
from funny.core import sample  # noqa: E402
from funny.core.records import Clip  # noqa: E402
from funny.core.settings import settings  # noqa: E402
from funny.pipeline import clip_cache, saved  # noqa: E402
from tests.support import RELEASED, Server, need  # noqa: E402


def pytest_ignore_collect(collection_path, config):
    """Importing a file may import PyTorch, which is slow, even if all its tests are deselected."""
    if config.option.markexpr == "not models" and collection_path.match("test_*.py"):
        source = collection_path.read_text(encoding="utf-8")
        if "\npytestmark = pytest.mark.models" in source:
            return True
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that uses one of these fixtures needs the models, whether or not it says so."""
    for item in items:
        if {"shelf", "server"} & set(item.fixturenames):
            item.add_marker(pytest.mark.models)


def pytest_unconfigure():
    shutil.rmtree(SCRATCH, ignore_errors=True)


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    need(folder.is_dir(), "the data folder is absent; TEST_DATA names it")
    return folder


@pytest.fixture
def configure():
    """configure(max_lines=3) changes a setting for one test."""
    with pytest.MonkeyPatch.context() as patch:

        def change(**values):
            for name, value in values.items():
                patch.setenv(f"FUNNY_{name.upper()}", str(value))
            settings.cache_clear()

        yield change
    settings.cache_clear()


@pytest.fixture
def own_library(configure, tmp_path):
    """A copy of the first start's library, which the test may change."""
    from funny.library import importers
    from funny.library.reader import Library

    shutil.copytree(importers.ensure().parent, tmp_path / "data" / "library")
    configure(data_dir=tmp_path / "data")
    return Library()


@pytest.fixture
def command(capsys):
    """Runs `funny ...`, and gives its exit status or message, and its output."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            cli.main([str(argument) for argument in arguments])
        printed = capsys.readouterr().out
        if "--json" in arguments:
            printed = [json.loads(row) for row in printed.splitlines()]
        return stopped.value.code or 0, printed

    return run


@pytest.fixture(scope="session")
def shelf():
    """An analysed sketch, with its preview."""
    return clip_cache.sketch_clip(sample.sketches()["the-shelf"])


@pytest.fixture(scope="session")
def saved_clip():
    """An analysis of the same sketch that needs no model, and has no preview."""
    return Clip(saved.read_analysis(RELEASED / "analysis.json"))


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running
