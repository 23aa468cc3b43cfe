"""Text that a spreadsheet would run as a formula."""

FORMULA = r"^[\t\r\n]|^\s*[=+@-]"  # A spreadsheet runs a cell that starts so.
