"""Screenplays, in Fountain or laid out with indents, where only dialogue is anybody's line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from funny.text.captions import display_name
from funny.text.labels import find_labels, stands_alone
from funny.text.reading import LeftOut, Unspoken, has_words
from funny.text.speech import BARE_CAPTION
from funny.text.turns import Turn

SLUGLINE = re.compile(
    r"(?:[A-Z]?\d+[A-Z]?\.? +)?(?:(?:INT|EXT|EST|I/E)[./ ]|(?i:int|ext)\.[ /])"
    r"|(?:FADE (?:IN|OUT|TO BLACK)|CUT TO BLACK|(?:[A-Z]+ ){1,3}TO(?=:))[:.]?$"
)
_PAGE_MARK = re.compile(r"\(MORE\)|(?:\d+[A-Z]? +)?\(?CONTINUED\)?:?(?: \(\d+\))?(?: +\d+[A-Z]?)?")
_PAGE_NUMBER = re.compile(r"(?:Page )?\d{1,3}[A-Z]?\.?")
_DIVISION = re.compile(r"(?:END OF )?(?:ACT \w+|SCENE \w+|COLD OPEN(?:ING)?|TEASER|TAG)|THE END")
_CUE = re.compile(r"(@?)([^()^]{1,50}+)((?:\([^()]{0,60}+\) ?){0,3}+)\^?")
_TITLE_KEY = re.compile(r"(?i:title|credit|authors?|source|draft date|contact):")
_COLUMNS = re.compile(r"\S++(?: {1,2}\S++)*+")
_COMMENT = re.compile(r"/\*(?:(?!/\*|\*/).)*+\*/|\[\[(?:(?!\[\[|\]\]).)*+\]\]", re.DOTALL)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me)\b")
_EMPHASIS = re.compile(r"(?<!\w)_([^_]++)_(?!\w)")


@dataclass(frozen=True)
class _Row:
    indent: int
    text: str
    after_blank: bool


def matches(text: str) -> bool:
    """Names on rows of their own, with a sign that they are not just shouted words."""
    rows = _rows(text)
    cues = [(row, below) for row, below in pairwise(rows) if _is_cue(row, below)]
    names = {character(row.text) for row, _ in cues}
    labelled = sum(bool(x and x.words) for x in find_labels([row.text for row in rows]))
    if not cues or labelled > 2 * len(cues) + 8:
        return False
    if any(SLUGLINE.match(row.text) for row in rows) and len(cues) >= labelled:
        return True
    if _TITLE_KEY.match(rows[0].text) and len(cues) >= labelled - _title_rows(rows):
        return True
    if len(cues) <= labelled or len(cues) < 2:
        return False
    indented = all(row.indent > below.indent > 0 for row, below in cues[1:])
    set_apart = all(row.after_blank and not below.after_blank for row, below in cues[1:])
    # A comedian's set has headings in capitals too, but action is not told in the first person.
    is_told = any(row.after_blank and _FIRST_PERSON.search(row.text) for row in rows)
    is_cast = len(names) < len(cues) or (cues[0][0] == rows[0] and not is_told)
    return indented or (set_apart and len(names) > 1 and is_cast)


def _title_rows(rows: Sequence[_Row]) -> int:
    return next((place for place, row in enumerate(rows) if place and row.after_blank), 0)


def read(text: str, left_out: LeftOut) -> list[Turn]:
    def cut(comment: re.Match[str]) -> str:
        left_out.add(Unspoken.COMMENT, comment[0])
        return "\0"

    # A row that held only a comment goes, so that it does not end a speech as a blank row would.
    kept = (row for row in _COMMENT.sub(cut, text).split("\n") if row.strip() != "\0")
    rows = _rows("\n".join(kept).replace("\0", ""))
    rows = list(_without_page_marks(rows, left_out))
    layout = _Layout(rows)
    speeches: list[tuple[str | None, list[str]]] = []
    speaking = False
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        awaited = speaking and not speeches[-1][1]
        if below and layout.opens_speech(row, below, awaited):
            name = character(row.text)
            resumes = speaking and speeches[-1][0] == name and "CONT" in row.text.upper()
            if not resumes:  # after a page break, perhaps in mid-sentence
                speeches.append((name, []))
            layout.resumed, speaking = resumes, True
        elif speaking and layout.is_dialogue(row, awaited or _is_direction(speeches[-1][1][-1])):
            speeches[-1][1].append(row.text)
        else:
            left_out.add(Unspoken.ACTION, row.text)
            speaking = False
    return [Turn(name, _dialogue(said, left_out)) for name, said in speeches]


def character(cue: str) -> str | None:
    """The name in a row such as "BEN (V.O.) (CONT'D)"."""
    return display_name(re.split(r"[(^]| CONT['’]D", cue)[0].strip("@: ")) or None


class _Layout:
    """Where this screenplay puts its dialogue, learned from the rows under the names."""

    def __init__(self, rows: Sequence[_Row]) -> None:
        cues = [(row, below) for row, below in pairwise(rows) if _is_cue(row, below)]
        spoken = [(row, below) for row, below in cues if not below.text.startswith("(")]
        indents = Counter((row.indent > below.indent, below.indent) for row, below in spoken)
        self.indented, self.dialogue = max(indents, key=indents.__getitem__, default=(False, 0))
        margins = [row.indent for row in rows if not row.text[0].isdigit()]
        self.has_margin = min(margins, default=0) < self.dialogue - 2
        self.double_spaced = 2 * sum(below.after_blank for _, below in cues) > len(cues)
        self.unspaced = 2 * sum(row.after_blank for row, _ in cues) <= len(cues)
        self.resumed = False

    def opens_speech(self, row: _Row, below: _Row, awaited: bool) -> bool:
        if self.indented:
            centred = row.indent > self.dialogue + 3 and below.indent < row.indent
            named = _is_cue(row, below) or (row.after_blank and _is_forced(row.text))
            return (
                centred and named and (not below.after_blank or below.indent >= self.dialogue - 2)
            )
        if awaited or (below.after_blank and not self.double_spaced):
            return False
        if row.after_blank and not below.after_blank and _is_forced(row.text):
            return True
        return (row.after_blank or self.unspaced) and _is_cue(row, below)

    def is_dialogue(self, row: _Row, awaited: bool) -> bool:
        awaited, self.resumed = awaited or self.resumed, False
        if self.has_margin and row.indent < self.dialogue - 2:
            return False
        if awaited and (self.double_spaced or self.indented or not row.after_blank):
            return True
        if row.after_blank:
            return self.has_margin and row.indent <= self.dialogue + 8 and not _is_heading(row.text)
        return not SLUGLINE.match(row.text)


def _is_cue(row: _Row, below: _Row) -> bool:
    match = _CUE.fullmatch(row.text)
    if not match or _is_heading(row.text) or _is_heading(below.text):
        return False
    name = match[2].strip()
    in_capitals = re.sub(r"\b(?:Mc|Mac|De|Di|La|Le)(?=[A-Z])", "", name).isupper()
    return bool(match[1]) or (in_capitals and stands_alone(name))


def _is_forced(text: str) -> bool:
    """Fountain takes any row in capitals for a name, if words follow on the next."""
    match = _CUE.fullmatch(text)
    return bool(
        match
        and match[2].isupper()
        and text[0].isalpha()
        and text[-1] not in "!?"
        and not _is_heading(text)
    )


def _is_direction(text: str) -> bool:
    return text.startswith("(") and text.endswith(")")


def _is_heading(text: str) -> bool:
    return bool(SLUGLINE.match(text) or _DIVISION.fullmatch(text) or BARE_CAPTION.fullmatch(text))


def _rows(text: str) -> list[_Row]:
    rows, after_blank = [], True
    for row in _one_column(text.expandtabs(5).splitlines()):
        if words := " ".join(re.sub(r"\s\*$", "", row.rstrip()).split()):  # a revision's star
            rows.append(_Row(len(row) - len(row.lstrip()), words, after_blank))
        after_blank = not words and row != "  "  # Fountain's mark for a gap within a speech
    return rows


def _one_column(rows: Sequence[str]) -> Iterator[str]:
    """Two speeches that are printed side by side come one after the other."""
    right: list[tuple[int, str]] = []
    left_name = slice(0, 0)
    for row in [*rows, ""]:
        cells = list(_COLUMNS.finditer(row))
        if right and not cells:
            shift = right[0][0] - left_name.start
            yield ""
            yield from (" " * max(0, start - shift) + text for start, text in right)
            right = []
        elif right:
            moved = next(
                (cell.start() for cell in cells if cell.start() > left_name.stop + 2), None
            )
            if moved is not None:
                right.append((moved, row[moved:]))
                if not (row := row[:moved]).strip():
                    continue
        elif len(cells) == 2 and all(_is_forced(x[0]) and _names(x[0]) for x in cells):
            right, left_name = [(cells[1].start(), cells[1][0])], slice(*cells[0].span())
            row = row[: cells[0].end()]
        yield row


def _names(cell: str) -> bool:
    return stands_alone(character(cell) or "")


def _without_page_marks(rows: Sequence[_Row], left_out: LeftOut) -> Iterator[_Row]:
    for before, row in zip([None, *rows], rows, strict=False):
        is_number = _PAGE_NUMBER.fullmatch(row.text) and not (before and _carries_on(before, row))
        if is_number or _PAGE_MARK.fullmatch(row.text):
            left_out.add(Unspoken.HEADING, row.text)
        else:
            yield row


def _carries_on(before: _Row, row: _Row) -> bool:
    """Whether a number is an answer, or the end of a wrapped sentence."""
    if row.indent > before.indent + 10 or _PAGE_MARK.fullmatch(before.text):
        return False
    if _is_cue(before, row) or _is_direction(before.text):
        return True
    return not row.after_blank and before.text[-1] not in ".?!"


def _dialogue(rows: Sequence[str], left_out: LeftOut) -> str:
    """Without the parentheticals, which stand on rows of their own."""

    def cut(parenthetical: re.Match[str]) -> str:
        left_out.add(Unspoken.CAPTION, parenthetical[0])
        return ""

    text = re.sub(r"^\([^()]*+\)$", cut, "\n".join(rows), flags=re.MULTILINE)
    text = _EMPHASIS.sub(r"\1", re.sub(r"^~", "", text, flags=re.MULTILINE))
    return text if has_words(text) else ""
