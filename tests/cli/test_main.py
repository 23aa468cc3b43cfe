import subprocess
import sys
from importlib.metadata import version

import pytest

from tests.support import SKETCH, sound_of, write_media


def test_the_version_is_the_installed_packages(command):
    assert command("--version") == (0, f"funny {version('funny')}\n")


@pytest.mark.models
def test_a_first_analysis_prints_none_of_the_libraries_messages(tmp_path, configure):
    configure(cache_dir=tmp_path)
    file = write_media(tmp_path / "a.wav", sound_of(SKETCH, 0, 8))
    command = [sys.executable, "-m", "funny", "analyze", file]
    ended = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "fridge" in ended.stdout
    assert "Converting openai/whisper-base" in ended.stderr
    assert "Loading weights" not in ended.stderr and "leaked" not in ended.stderr
