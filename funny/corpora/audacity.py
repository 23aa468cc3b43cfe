"""Laughs labelled in Audacity: a row of start, end and name for each."""

import re
import unicodedata
from pathlib import Path

from funny.core import intervals
from funny.core.errors import BadInput
from funny.core.intervals import Span
from funny.files.tables import seconds
from funny.files.textfile import read_text

_ROW = re.compile(
    r'\s*"?(\d[\d:.,]*)"?[\t; ]\s*"?(\d[\d:.,]*)"?(?:[\t; ](.*))?'
    r'|\s*"?([\d:.]+)"?,\s*"?([\d:.]+)"?(?:,(.*))?'  # commas, if the decimal mark is a point
)
_NUMBERED = re.compile(r".*\d")
_DAMAGED = re.compile(r"\s*-?\d|.*[\t;,]\s*\d[\d:.,]*(?:[\t;,]|$)")  # a title has no cell of digits
_LAUGH = re.compile(r"laugh|\blol\b|\bhaha|chuckl|giggl|^\W*$")
_NEGATED = re.compile(r"(?<![a-z])(?:no|not|non|without)[\W_]{0,3}(?:an? |audience )?laugh")
_OTHER_SOUND = re.compile(r"applau|clap|cheer|\bboo|music|song|speech|talk|silence|noise|cough")


def read_labels(path: Path) -> list[Span]:
    """Labels without a name, or with "laugh" in it.

    Where none is so named, all count but those that name another sound or say "no laugh".
    """
    labels = []
    for number, row in enumerate(read_text(path).splitlines() if path.stat().st_size else (), 1):
        where = f"{path.name}, line {number}"
        if match := _ROW.fullmatch(unicodedata.normalize("NFKC", row).rstrip()):
            first, last, name = match.groups()[:3] if match[1] else match.groups()[3:]
            start, end = seconds(first.rstrip(","), where), seconds(last.rstrip(","), where)
            if end < start:
                raise BadInput(f"{where}: the label ends before it starts.")
            labels.append((start, end, (name or "").strip().casefold()))
        elif (_DAMAGED if not labels else _NUMBERED).match(row) and row[0] != "\\":
            raise BadInput(f"{where} is not a start, an end and a name.")
    if path.stat().st_size and not any(end > start for start, end, _ in labels):
        raise BadInput(f"{path.name} has no label with a start and a later end.")
    labels = [label for label in labels if not _is_something_else(label[2])]
    laughs = [label for label in labels if _LAUGH.search(label[2])]
    if not laughs and len(names := sorted({name for *_, name in labels if not name.isdigit()})) > 1:
        raise BadInput(
            f"{path.name} has labels named {names[0]} and {names[1]}; name the laughs “laugh”."
        )
    return intervals.join((start, end) for start, end, _ in laughs or labels if end > start)


def _is_something_else(name: str) -> bool:
    return bool(_NEGATED.search(name) or (_OTHER_SOUND.search(name) and not _LAUGH.search(name)))
