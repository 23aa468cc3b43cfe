"""Where the page's tests import `saying` from."""

from tests.export.support import saying

__all__ = ["saying"]
