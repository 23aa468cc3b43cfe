"""A typed script or transcript, as text or HTML, to lines that are timed by a speaking rate."""

import re
from collections import Counter
from html.parser import HTMLParser

from funny.core.records import Line
from funny.text.captions import display_name, names_speakers, split_speaker, spoken_text
from funny.text.names import canonical_names
from funny.text.sentences import MAX_WORDS, split_sentences

SECONDS_PER_WORD = 60 / 165
PAUSE_SECONDS = 0.4

_HTML = re.compile(r"<(?:html|body|p|br|div|pre|tr)\b[^<>]*>", re.IGNORECASE)
_SCENE_HEADING = re.compile(
    r"(?:INT|EXT)[./ ]|(?:FADE|CUT|DISSOLVE) (?:IN|OUT|TO)\b|(?i:(?:the )?end|commercial break"
    r"|(?:opening|closing|ending|end) (?:credits|titles))\W*$|(?i:(?:written|transcribed"
    r"|directed|story|teleplay|produced) by|scene|title|note) ?:"
)
_LONG_DIRECTION = re.compile(r"^[ \t]*(?:\([^()]*\)|\[[^\[\]]*\])[ \t]*$", re.MULTILINE)
_NAME_ALONE = re.compile(r"(?:[^\W\d_][\w.'’-]* ){0,2}[^\W\d_][\w'’-]*\w")
_LONG_NAME = re.compile(
    r"((?:[A-Z]|\d(?:st|nd|rd|th))[\w.'’#&/,-]*(?: [\w.'’#&/,-]+){0,6}) ?: (.*)"
)


def parse_script(text: str) -> list[Line]:
    """One line a sentence. Speakers are "Name: words", or a name on a row of its own."""
    lines, now = [], 0.0
    text = _Page.text(text) if _HTML.search(text) else text
    turns = _turns(text)
    names = canonical_names((who for who, _ in turns), re.findall(r"\b[A-Z][a-z]+\b", text))
    for speaker, turn in turns:
        for sentence in split_sentences(spoken_text(turn)):
            words = sentence.split()
            for first in range(0, len(words), MAX_WORDS):
                part = words[first : first + MAX_WORDS]
                end = now + len(part) * SECONDS_PER_WORD
                if spoken := spoken_text(" ".join(part)):
                    lines.append(Line(round(now, 2), round(end, 2), spoken, names[speaker]))
                    now = end + PAUSE_SECONDS
    return lines


def _turns(text: str) -> list[tuple[str | None, str]]:
    rows = [spoken_text(row) for row in _LONG_DIRECTION.sub("", text).splitlines()]
    rows = [row for row in rows if row and not _SCENE_HEADING.match(row)]
    tagged, repeats = names_speakers(rows), Counter(rows)
    turns: list[tuple[str | None, list[str]]] = []
    for row, following in zip(rows, [*rows[1:], ""], strict=True) if rows else ():
        speaker, words = split_speaker(row, capitals_only=not tagged and row[-1] != ":")
        if not speaker and tagged and (match := _LONG_NAME.fullmatch(row)):
            speaker, words = display_name(match[1]), match[2]  # "Woman on the train: ..."
        looks_named = row.isupper() or (row.istitle() and repeats[row] > 1 and not tagged)
        if looks_named and _NAME_ALONE.fullmatch(row) and following and not _is_name(following):
            speaker, words = display_name(row), ""
        if speaker or not turns:
            turns.append((speaker, [words]))
        elif words[0].islower() or not turns[-1][1][-1] or turns[-1][1][-1].endswith(","):
            turns[-1][1].append(words)  # a wrapped row
        else:
            turns.append((turns[-1][0], [words]))
    if 2 * sum(speaker is not None for speaker, _ in turns) >= len(turns):
        turns = [turn for turn in turns if turn[0]]  # What precedes the first speaker is a title.
    return [(speaker, " ".join(rows)) for speaker, rows in turns]


def _is_name(row: str) -> bool:
    return row.isupper() and bool(_NAME_ALONE.fullmatch(row.partition(":")[0]))


class _Page(HTMLParser):
    """The text of a web page, with a row for each paragraph or break."""

    BREAKS = frozenset({"p", "br", "div", "tr", "li", "hr", "dt", "dd", "h1", "h2", "h3", "pre"})
    UNSEEN = frozenset({"script", "style", "title"})

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.inside: set[str] = set()

    @classmethod
    def text(cls, html: str) -> str:
        page = cls()
        page.feed(html)
        page.close()
        return "".join(page.parts)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.inside.add(tag)
        self.parts.append("\n" if tag in self.BREAKS else " " if tag == "td" else "")

    def handle_endtag(self, tag: str) -> None:
        self.inside.discard(tag)
        self.parts.append("\n" if tag in self.BREAKS else "")

    def handle_data(self, data: str) -> None:
        if not self.inside & self.UNSEEN:
            self.parts.append(data if "pre" in self.inside else re.sub(r"\s+", " ", data))
