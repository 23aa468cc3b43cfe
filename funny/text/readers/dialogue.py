"""Jokes, prose and typed dialogue. Everything is speech, unless it is plainly something else."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from funny.text.captions import display_name, plain_words
from funny.text.labels import Label, doubtful_names, find_labels, one_turn_a_row, stands_alone
from funny.text.readers.screenplay import SLUGLINE
from funny.text.reading import LeftOut, Unspoken
from funny.text.speech import BARE_CAPTION
from funny.text.turns import Turn

WRAP_WIDTHS = range(30, 133)  # in characters, at which text is hard-wrapped

_CREDIT = re.compile(
    r"(?i:(?:the )?end|commercial break|(?:opening|closing|ending|end) (?:credits|titles))\W*+$"
    r"|(?i:(?:\w+ ){0,2}(?:written|transcribed|directed|story|teleplay|produced) by ?:"
    r"|(?:scene|title|setting|cast|characters) ?:|date: (?:\w+,? )?\d"
    r"|(?:act|scene) (?:\d+|[ivx]+|one|two)\W*+$)"
)
_OVER_ROWS = re.compile(r"\([^()]{1,1000}+\)|\[[^\[\]]{1,1000}+\]")
_NAME_AND_REMARK = re.compile(r"([^()]{1,50}+)(\([^()]*+\))?")
_STRESSED_ROW = re.compile(r"\*[^*() ]++ [^*()]++\*")
_BULLET = re.compile(r"^[-–—•] ")


def read(text: str, left_out: LeftOut) -> list[Turn]:
    rows = [" ".join(row.split()) for row in _OVER_ROWS.sub(_on_one_row, text).splitlines()]
    width = max(map(len, rows), default=0)
    rows = one_turn_a_row(rows)
    filled = [_BULLET.sub("", row) for row in rows if row]
    labels = _labels(filled)
    if sum(map(bool, labels)) < 2 and not _is_monologue(filled, labels):
        labels = [label if label and label.words else None for label in labels]
    left_out.add(Unspoken.LABEL, *doubtful_names(labels))
    is_script = any(labels)
    has_scenes = is_script and any(SLUGLINE.match(x) and not _is_finished(x) for x in filled)
    opens = [not above or bool(_BULLET.match(row)) for above, row in pairwise(["", *rows]) if row]
    blocks: list[tuple[str | None, list[str]]] = []
    speaker, in_capitals, speaking = None, text.isupper(), False
    for row, label, opens_block in zip(filled, labels, opens, strict=True):
        if is_script and (_CREDIT.match(row) or SLUGLINE.match(row)):
            left_out.add(Unspoken.HEADING, row)
            speaking = False
        elif label:
            left_out.add(Unspoken.CAPTION, label.remark)
            speaker, speaking = display_name(label.name), True
            blocks.append((speaker, [label.words]))
        elif has_scenes and (not speaking or (opens_block and not _awaits_words(blocks[-1][1]))):
            left_out.add(Unspoken.ACTION, row)
            speaking = False
        elif is_script and not speaker and _is_title(row):
            left_out.add(Unspoken.HEADING, row)
        elif not in_capitals and BARE_CAPTION.fullmatch(row):
            left_out.add(Unspoken.CAPTION, row)
        elif is_script and _STRESSED_ROW.fullmatch(row):  # as Markdown writes a direction
            blocks.append((speaker, [f"({row.strip('*')})"]))
        elif not blocks or (opens_block and not row[0].islower()):
            blocks.append((speaker, [row]))
        else:
            blocks[-1][1].append(row)
    return [Turn(who, part) for who, block in blocks for part in _unwrapped(who, block, width)]


def _is_monologue(rows: Sequence[str], labels: Sequence[Label | None]) -> bool:
    """One name above whole sentences, and not a heading above a list."""
    return len(rows) > 1 and bool(labels[0]) and " " not in rows[0] and _is_finished(rows[1])


def _awaits_words(rows: Sequence[str]) -> bool:
    """Whether a turn has so far only its name, and perhaps a direction."""
    return all(not row or _OVER_ROWS.fullmatch(row) for row in rows)


def _is_finished(row: str) -> bool:
    return row.rstrip('"”’').endswith((".", "?", "!", "…"))


def _on_one_row(bracket: re.Match[str]) -> str:
    """A direction may be wrapped. Two smileys in different turns are not one."""
    if "\n\n" in bracket[0] or re.search(r"\n[^\n:]{1,30}:", bracket[0]):
        return bracket[0]
    return bracket[0].replace("\n", " ")


def _labels(rows: Sequence[str]) -> list[Label | None]:
    """Labels before the words or, in a text that has next to none, names on rows of their own."""
    labels = find_labels(["" if _CREDIT.match(row) else row for row in rows])
    alone = [_name_alone(row, below) for row, below in pairwise([*rows, ""])]
    for place in range(len(rows)):  # A name is followed by words, even by "OK".
        if place + 1 == len(rows) or (place and alone[place - 1] and not rows[place].istitle()):
            alone[place] = None
    counts = Counter(label.name for label in alone if label)
    recurring = {name for name, count in counts.items() if count > 1}
    alternates = len(rows) > 3 and all(alone[::2]) and not any(alone[1::2])
    in_capitals = sum(row.isupper() for row in rows) > 0.8 * len(rows)
    is_layout = len(counts) > 1 and (alternates or (recurring and not in_capitals))
    if not is_layout or sum(map(bool, labels)) >= counts.total():
        return labels
    if counts.total() < 0.1 * len(rows):
        return labels
    return [
        name if name and (alternates or name.name in recurring or _opens(name, below)) else label
        for label, name, below in zip(labels, alone, [*alone[1:], None], strict=True)
    ]


def _opens(name: Label, below: Label | None) -> bool:
    return not below and (name.name.isupper() or " " not in name.name)


def _name_alone(row: str, below: str) -> Label | None:
    match = _NAME_AND_REMARK.fullmatch(row)
    if not match or not stands_alone(name := match[1].strip()) or BARE_CAPTION.fullmatch(name):
        return None
    if plain_words(below) == [*plain_words(name), "who"]:  # a knock-knock joke
        return None
    return Label(name, "", match[2] or "")


def _is_title(row: str) -> bool:
    words = row.split()
    capitalised = all(not word[0].islower() for word in words if len(word) > 3)
    is_sentence = row[-1] in '.?!:,…"”' or (len(words) > 1 and all(map(str.islower, words[1:])))
    return len(words) <= 12 and capitalised and row[0].isupper() and not is_sentence


def _unwrapped(speaker: str | None, rows: Sequence[str], width: int) -> Iterator[str]:
    """Rows run on where they were wrapped; a row that was ended on purpose ends a line."""
    lengths = [len(row) for row in rows]
    lengths[0] += len(speaker or "")
    width = width if width in WRAP_WIDTHS and speaker else max(lengths)
    full = [
        length + 1 + len(below.split()[0]) > 0.85 * width
        for length, below in zip(lengths, rows[1:], strict=False)
    ]
    wrapped = width in WRAP_WIDTHS and 2 * sum(full) > len(full)
    paragraph = [rows[0]]
    for (above, row), is_full in zip(pairwise(rows), full, strict=True):
        if not ((wrapped and is_full) or row[0].islower() or above.endswith(",")):
            yield " ".join(paragraph)
            paragraph = []
        paragraph.append(row)
    yield " ".join(paragraph)
