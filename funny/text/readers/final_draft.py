"""Final Draft's XML, in which every paragraph says what it is."""

from defusedxml import DefusedXmlException, ElementTree

from funny.core.errors import BadInput
from funny.text.reading import LeftOut, Unspoken


def matches(text: str) -> bool:
    return "<FinalDraft" in text[:1000]


def speeches(text: str, name: str, left_out: LeftOut) -> list[tuple[str, str]]:
    """Each paragraph of dialogue, after the row that names its character."""
    try:
        root = ElementTree.fromstring(text.strip())
    except (ElementTree.ParseError, DefusedXmlException) as error:
        raise BadInput(f"{name} is not a valid Final Draft file: {error}.") from None
    found, character = [], ""
    for paragraph in root.iterfind("Content//Paragraph"):  # Dual dialogue is nested.
        words = "".join(run.text or "" for run in paragraph.iterfind("Text"))
        kind = paragraph.get("Type")
        if kind == "Character":
            character = words
        elif kind in ("Dialogue", "Lyrics", "Singing"):
            found.append((character, words))
        else:
            left_out.add(Unspoken.CAPTION if kind == "Parenthetical" else Unspoken.ACTION, words)
    title_page = root.iterfind("TitlePage//Text")
    left_out.add(Unspoken.HEADING, *(run.text or "" for run in title_page))
    return found
