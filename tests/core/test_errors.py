import errno
import os

import av
import duckdb
import pytest

from funny.core.errors import BadInput, DiskFull, ModelUnavailable, is_disk_full, noticing_full_disk

WORDS = os.strerror(errno.ENOSPC)


@pytest.mark.parametrize(
    "error",
    [  # as each library words it
        OSError("1000000 requested and 131056 written"),
        duckdb.IOException(f'IO Error: Could not write file "a.csv": {WORDS}'),
        av.error.OSError(errno.ENOSPC, WORDS),
    ],
)
def test_each_librarys_error_becomes_the_same(error):
    with pytest.raises(DiskFull), noticing_full_disk():
        raise error


def test_a_wrapped_error_counts_and_a_users_words_do_not():
    wrapped = ModelUnavailable("It could not be downloaded.")
    wrapped.__cause__ = OSError(errno.EDQUOT, "Quota")
    assert is_disk_full(wrapped)
    for error in (BadInput(WORDS), ModelUnavailable(WORDS), OSError(errno.ENOENT, "No", WORDS)):
        assert not is_disk_full(error)


def test_a_command_says_so_in_one_sentence(command, monkeypatch):
    def fail(_):
        raise duckdb.IOException(f'Could not write file "a": {WORDS}')

    monkeypatch.setattr("funny.cli.app", fail)
    assert command("datasets", "list")[0] == "The disk is full; free some space and try again."
