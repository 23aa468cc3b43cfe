"""Errors whose message is written for the user."""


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
    """The server is already running as many jobs as it may."""
