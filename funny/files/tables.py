"""A CSV file as spreadsheets really save it."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from funny.core.errors import BadInput
from funny.files.textfile import read_text

SEPARATORS = ",;\t|"
TITLE_ROWS = 20  # that may stand above the header
MAX_MB = 500

Row = tuple[str, dict[str, str]]  # where it stands, for messages, and its cells by column


def read_table(
    path: Path, required: Sequence[str | Sequence[str]], used: Callable[[str], object] | None = None
) -> list[Row]:
    """The rows under the header that has the required columns, whose names are in lower case.

    A required column may be given as several names, any of which will do. If `used` says
    which other columns the caller reads, the rest may share a name, as OpenFace's x_0 and X_0 do.
    """
    wanted = [[names] if isinstance(names, str) else names for names in required]
    text = read_text(path, MAX_MB)
    try:
        candidates = [
            (
                sum(not set(map(column_name, row)).isdisjoint(names) for names in wanted),
                -place,
                separator,
            )
            for separator in SEPARATORS
            for place, (_, row) in enumerate(islice(_rows(text, separator), TITLE_ROWS))
        ]
        _, place, separator = max(candidates, key=lambda c: c[:2], default=(0, 0, ","))
        (_, header), *rows = list(_rows(text, separator))[-place:] or [(0, [])]
    except csv.Error as error:
        raise BadInput(f"{path.name} is not a valid table: {error}.") from None
    names = [column_name(cell) for cell in header]
    if missing := [" or ".join(either) for either in wanted if set(names).isdisjoint(either)]:
        raise BadInput(f"{path.name} has no column named {', and none named '.join(missing)}.")
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        if used:
            twice = [name for name in twice if used(name) or any(name in x for x in wanted)]
        if twice:
            raise BadInput(f"{path.name} has two columns named {twice[0]}.")
    table = []
    for line, row in rows:
        where = f"{path.name}, line {line}"
        if any(row[len(names) :]):
            raise BadInput(f"{where} has more cells than the header; is a separator unquoted?")
        # Joined files repeat the header.
        if column_name(row[0]) != names[0] or list(map(column_name, row)) != names:
            table.append((where, dict(zip(names, row + [""] * len(names), strict=False))))
    return table


def number(cell: str, where: str) -> float:
    """With a decimal point or a decimal comma."""
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise BadInput(f"{where}: “{cell}” is not a number.")
    return value


def seconds(cell: str, where: str) -> float:
    """83.5, 1:23.5 or 0:01:23,5."""
    parts = cell.split(":")
    if len(parts) > 3 or "-" in cell:
        raise BadInput(f"{where}: “{cell}” is not a time.")
    return sum(number(part, where) * 60**power for power, part in enumerate(reversed(parts)))


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    for row in reader:
        if any(cells := [cell.strip() for cell in row]):
            yield reader.line_num, cells


def column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.casefold())
