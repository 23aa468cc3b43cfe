"""Text that a spreadsheet would run as a formula."""

import re

FORMULA = r"^[\t\r\n]|^\s*[=+@-]"  # A spreadsheet runs a cell that starts so.


def without_formula(text: str) -> str:
    return re.sub(FORMULA, r"'\g<0>", text)
