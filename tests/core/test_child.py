import subprocess
import sys
import threading

import psutil
import pytest

from funny.core.child import PACKAGE_PARENT, LimitedChild, stopped_by
from funny.core.errors import Cancelled
from tests.support import wait_for

ENDLESS = "endless child", "tests.core.endless", {}, 500, {}


def test_a_cancel_reaches_a_child_that_was_not_given_it():
    with stopped_by(cancel := threading.Event()):
        child = LimitedChild(*ENDLESS)
    cancel.set()
    assert child.finished.wait(20)
    with pytest.raises(Cancelled):
        child.result()


def test_a_child_finds_libraries_on_the_users_path(tmp_path, monkeypatch):
    (tmp_path / "elsewhere.py").write_text("from funny.core.child import tell\ntell(result=7)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    child = LimitedChild("child", "elsewhere", {}, 500, {})
    assert child.finished.wait(20) and child.result() == 7


def test_a_child_ends_when_its_parent_is_killed():
    code = f"""import time
from funny.core.child import LimitedChild
child = LimitedChild(*{ENDLESS})
while not child.outcome:
    time.sleep(0.01)
print(child.process.pid, flush=True)
time.sleep(60)"""
    arguments = [sys.executable, "-c", code]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, cwd=PACKAGE_PARENT) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()

    def has_ended():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_for(has_ended, 20)
