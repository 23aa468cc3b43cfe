import threading

import pytest

from funny.core.errors import BadInput, Cancelled, InternalError
from funny.media.child import Child
from tests.support import SKETCH


def test_a_decoder_that_dies_hangs_or_is_cancelled_costs_one_message(configure):
    import signal

    def child(cancel=None):
        return Child("tracks", cancel or threading.Event(), path=str(SKETCH))

    (killed := child()).process.kill()
    with pytest.raises(InternalError, match="decoder stopped"):
        killed.wait()
    configure(decoder_stall_seconds=0.2)
    (hung := child()).process.send_signal(signal.SIGSTOP)
    with pytest.raises(BadInput, match="stalled"):
        hung.wait()
    assert hung.process.returncode is not None
    (cancel := threading.Event()).set()
    with pytest.raises(Cancelled):
        child(cancel).wait()


def test_a_fault_of_ours_is_logged_and_not_blamed_on_the_file(caplog):
    with pytest.raises(InternalError, match="fault in funny"):
        Child("tracks", threading.Event(), path=str(SKETCH), unknown_option=1).wait()
    assert "TypeError" in caplog.text and "unknown_option" in caplog.text
