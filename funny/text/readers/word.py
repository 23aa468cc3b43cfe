"""A Word document's paragraphs, set out as typed rows. This runs in a limited child."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph

from funny.core.errors import LimitExceeded
from funny.core.settings import MEGABYTE
from funny.text.labels import as_row

MAX_UNPACKED_MB = 100
# The styles of screenplay templates, and their indents in letters.
INDENTS = {"character": 22, "parenthetical": 16, "dialogue": 10, "dialog": 10}
_SPACES = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# Tracked deletions, and the copy of a text box that is kept for old programs.
_HIDDEN = {
    qn("w:del"),
    qn("w:moveFrom"),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}


def extract(path: Path) -> tuple[str, list[str], list[str]]:
    """The text, the headings that were taken out of it, and notes."""
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_MB * MEGABYTE:
            raise LimitExceeded(
                f"{path.name} unpacks to more than the limit of {MAX_UNPACKED_MB} MB."
            )
    document = docx.Document(str(path))
    styles = {style.style_id: style for style in document.styles}
    rows, headings = [], []
    for element in _blocks(document.element.body):
        if element.tag == qn("w:tr"):
            rows.append(as_row([_text(cell).strip() for cell in element]))
            continue
        style, text = styles.get(element.style), _text(element)
        name = (style.name or "").lower() if style else ""
        if name.startswith(("heading", "title", "subtitle")) and not text.isupper():
            headings.append(text)
            continue
        indent = " " * (INDENTS.get(name) or _indent(Paragraph(element, document), style))
        if name in ("character", "action", "scene heading"):
            rows.append("")
        if name == "character" and text.strip():
            text = "@" + text.strip()  # Fountain's mark for a name, which need not be in capitals
        rows += [indent + row for row in text.split("\n")]
    return "\n".join(rows), headings, []


def _blocks(parent: Any) -> Iterator[Any]:
    for element in parent:
        if element.tag in (qn("w:p"), qn("w:tr")):
            yield element
        else:
            yield from _blocks(element)


def _text(element: Any) -> str:
    """python-docx's own `text` skips tracked insertions, content controls and text boxes."""
    if element.tag == qn("w:t"):
        return element.text or ""
    if element.tag in _HIDDEN or element.tag == qn("w:pPr"):
        return ""
    parts = ("\n" + _text(x) if x.tag == qn("w:p") else _text(x) for x in element)
    return _SPACES.get(element.tag) or "".join(parts)


def _indent(paragraph: Paragraph, style: Any) -> int:
    for form in (paragraph.paragraph_format, getattr(style, "paragraph_format", None)):
        if form and form.alignment == WD_ALIGN_PARAGRAPH.CENTER:
            return INDENTS["character"]
        if form and form.left_indent:
            return min(80, round(10 * form.left_indent.inches))
    return 0
