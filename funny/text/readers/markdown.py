"""Markdown to plain rows."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from funny.text.labels import as_row
from funny.text.readers.web_page import COMMENT
from funny.text.reading import LeftOut, Unspoken

_MARKS = re.compile(
    r"^(?:#{1,6} \S|\| ?:?---|(?:[-*>] )?(?:\*\*|__)[^*_\n]{1,60}(?:\*\*|__))|\w(?::\*\*|\*\*:)",
    re.MULTILINE,
)
_STRESSED_LABEL = re.compile(r"^\*([^*\n]{1,60}+)(?:(?<=:)\*|\*(?=:))", re.MULTILINE)
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n)++---\n")
# Indented rows are dialogue, not code, and "[Ana]: Hello" defines no link.
_BLOCKS = MarkdownIt("zero").enable(["heading", "fence", "hr", "table"]).disable("inline")
_INLINE = MarkdownIt("commonmark", {"html": False, "maxNesting": 4})
# The library's time grows faster than a paragraph's length, so a long one is parsed in pieces.
_PIECE = re.compile(r".{1,5000}(?:\n|\Z)|.{1,5000}", re.DOTALL)
_BULLET = re.compile(r"^[ \t]*+(?:> ?)*+(?:[-*+] (?![-*] )|\d{1,3}\. (?=\*\*))?", re.MULTILINE)


def matches(text: str) -> bool:
    return bool(_MARKS.search(text))


def plain_text(text: str, left_out: LeftOut) -> str:
    if front := _FRONT_MATTER.match(text):
        left_out.add(Unspoken.HEADING, front[0])
        text = text[front.end() :]
    left_out.add(Unspoken.COMMENT, *COMMENT.findall(text))
    blocks, cells, opened = [], [], ""
    for token in _BLOCKS.parse(_BULLET.sub("", COMMENT.sub("", text))):
        if token.type == "inline" and opened in ("heading_open", "th_open"):
            left_out.add(Unspoken.HEADING, _inline(token, left_out))
        elif token.type == "inline" and opened == "td_open":
            cells.append(_inline(token, left_out))
        elif token.type == "inline":
            blocks.append(_inline(token, left_out))
        elif token.type == "tr_close":
            blocks.append(as_row(cells))
            cells = []
        elif token.type == "fence":
            left_out.add(Unspoken.COMMENT, token.info)
            blocks.append(token.content)
        opened = token.type
    return "\n\n".join(blocks)


def _inline(token: Token, left_out: LeftOut) -> str:
    parts = []
    pieces = (_INLINE.parseInline(piece)[0] for piece in _PIECE.findall(token.content))
    for child in (child for piece in pieces for child in piece.children or ()):
        if child.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif child.type in ("em_open", "em_close"):
            parts.append("*")  # "*laughs*" is a caption, and "*very*" is stress.
        elif child.type == "link_open":
            left_out.add(Unspoken.COMMENT, *map(str, child.attrs.values()))
        elif child.type == "image":
            parts.append(f"[{child.content}]")
        else:
            parts.append(child.content)
    return _STRESSED_LABEL.sub(r"\1", "".join(parts))
