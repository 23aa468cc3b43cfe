"""Errors whose message is written for the user."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

NO_SPACE = (errno.ENOSPC, errno.EDQUOT)
# DuckDB and safetensors give no error number, only the system's words. NumPy gives only counts.
_NO_SPACE_WORDS = re.compile(
    "|".join([*map(os.strerror, NO_SPACE), r"^\d+ requested and \d+ written$"])
)


class FunnyError(Exception):
    """The base of every error that the package raises on purpose."""


class BadInput(FunnyError):
    """A file is missing, empty, unreadable or not what it claims to be."""


class LimitExceeded(FunnyError):
    """The input is past one of the limits in the settings."""


class ModelUnavailable(FunnyError):
    """A model could not be downloaded or loaded."""


class NotFound(FunnyError):
    """The address names nothing, or something that has expired."""


class InternalError(FunnyError):
    """A fault in funny or its installation, not in the input. The log has the details."""


class Cancelled(FunnyError):
    """The caller asked for the work to stop."""


class Busy(FunnyError):
    """The server already runs or holds as much as it may."""


class DiskFull(Busy):
    """A write found no space."""

    def __init__(self, message: str = "The disk is full; free some space and try again.") -> None:
        super().__init__(message)


def is_disk_full(error: BaseException | None) -> bool:
    """Whether a write that found no space lies behind the error, whatever has wrapped it."""
    while error and not isinstance(error, BadInput | Cancelled):
        if isinstance(error, OSError) and error.errno:
            if error.errno in NO_SPACE:
                return True
        elif isinstance(error, FunnyError):  # Its message may quote the user.
            if isinstance(error, DiskFull):
                return True
        elif _NO_SPACE_WORDS.search(str(error)):
            return True
        error = error.__cause__ or error.__context__
    return False


@contextmanager
def noticing_full_disk() -> Iterator[None]:
    """Any error that a full disk has caused leaves the block as a `DiskFull`."""
    try:
        yield
    except Exception as error:
        if is_disk_full(error):
            raise DiskFull from error
        raise
