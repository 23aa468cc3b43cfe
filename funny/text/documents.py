"""Find what kind of document a text is, and read it as that."""

from pathlib import PurePath

from funny.core.errors import LimitExceeded
from funny.core.records import Line
from funny.core.settings import settings
from funny.text import subtitles
from funny.text.readers import (
    chat,
    dialogue,
    final_draft,
    markdown,
    screenplay,
    transcript,
    web_page,
)
from funny.text.reading import LeftOut, Reading
from funny.text.turns import Turn, estimated_lines

ROWS_PER_LINE = 10
MIN_ROW_LIMIT = 100_000


def read_document(text: str, name: str, left_out: LeftOut | None = None) -> Reading:
    """The content decides, since pasted text has no ending and a file's is often wrong."""
    # Far too many rows are refused at once, before they are read and counted as lines.
    limit = max(MIN_ROW_LIMIT, ROWS_PER_LINE * settings().max_lines)
    if sum(map(bool, map(str.strip, text.splitlines()))) > limit:
        raise LimitExceeded(f"{name} has more than the limit of {limit:,} rows of text.")
    left_out = left_out or LeftOut()
    lines, timed = _lines(text, name, left_out)
    return Reading(lines, timed, left_out.notes())


def _lines(text: str, name: str, left_out: LeftOut) -> tuple[list[Line], bool]:
    ending = PurePath(name).suffix.lower()
    if subtitles.matches(text):
        return subtitles.parse_subtitles(text, name, left_out), True
    if final_draft.matches(text):
        speeches = final_draft.speeches(text, name, left_out)
        turns = [Turn(screenplay.character(cue), words) for cue, words in speeches]
        return estimated_lines(turns, left_out, directed=True), False
    is_fountain = ending == ".fountain"
    is_markdown = ending == ".md" or (markdown.matches(text) and not is_fountain)
    if ending in (".html", ".htm") or web_page.matches(text):
        text = web_page.plain_text(text)
    elif is_markdown and not screenplay.matches(text):  # Fountain has headings and stress too.
        text = markdown.plain_text(text, left_out)
    if chat.matches(text):
        return estimated_lines(chat.read(text, left_out), left_out, directed=False), False
    if transcript.matches(text):
        return transcript.read(text, left_out), True
    if is_fountain or screenplay.matches(text):
        return estimated_lines(screenplay.read(text, left_out), left_out, directed=True), False
    turns = dialogue.read(text, left_out)
    return estimated_lines(turns, left_out, directed=any(x.speaker for x in turns)), False
