import os
import subprocess
import sys
import tempfile

import pytest

from funny.core.child import PACKAGE_PARENT
from funny.files import scratch
from tests.support import wait_for, written

OWNER = """import sys, time
from funny.files.scratch import OwnedFolder
folder = OwnedFolder()
(folder.path / "video.mp4").write_text("private")
if sys.argv[1:]:
    folder.sweep_after_exit()
print(flush=True)
time.sleep(60)"""


def killed_owner(parent, *arguments):
    options = {"env": os.environ | {"TMPDIR": str(parent)}, "cwd": PACKAGE_PARENT}
    command = [sys.executable, "-c", OWNER, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as owner:
        owner.stdout.readline()
        scratch.sweep(parent)
        assert list(parent.glob("*/*/video.mp4")), "A living process keeps its files."
        owner.kill()


def test_a_sweep_takes_only_the_folders_of_the_dead(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    own, other = scratch.OwnedFolder(), written(tmp_path / "funny-notes" / "owned" / "a.txt", "a")
    killed_owner(tmp_path)
    assert len(list(tmp_path.iterdir())) == 3
    scratch.sweep(tmp_path)
    assert set(tmp_path.iterdir()) == {own.root, other.parents[1]} and other.exists()
    own.delete()
    assert not own.root.exists()


@pytest.mark.skipif(os.name != "posix", reason="It needs a session of its own.")
def test_the_files_go_after_a_kill_although_nothing_is_started_again(tmp_path):
    killed_owner(tmp_path, "watched")
    wait_for(lambda: not list(tmp_path.iterdir()), 20)
