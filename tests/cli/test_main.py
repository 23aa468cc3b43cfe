import subprocess
import sys
from importlib.metadata import version

import pytest


def test_the_version_is_the_installed_packages(command):
    assert command("--version") == (0, f"funny {version('funny')}\n")


@pytest.mark.models
def test_a_command_that_loads_the_models_ends_in_silence():
    command = [sys.executable, "-m", "funny", "analyze", "-"]
    ended = subprocess.run(command, input="Nice hat.", capture_output=True, text=True, check=True)
    assert "Nice hat." in ended.stdout and "leaked" not in ended.stderr
